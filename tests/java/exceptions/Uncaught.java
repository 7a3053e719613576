// exit: 1
package exceptions;

/** An exception that leaves main sets the exit code, after the other threads have finished. */
public class Uncaught {
    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, e) -> {
            System.out.println("uncaught in " + thread.getName());
            e.printStackTrace(System.out);
        });
        Thread worker = new Thread(() -> System.out.println(args[0]), "worker");
        worker.start();
        worker.join();

        Thread main = Thread.currentThread();
        new Thread(() -> {
            try {
                main.join();
                System.out.println("main is " + main.getState());
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }).start();
        throw new IllegalStateException("outer", new java.io.IOException("cause"));
    }
}
