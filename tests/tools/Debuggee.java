/** What DebugSession debugs. A comment marks each line that it stops at. */
public class Debuggee {
    static int counter;
    static final Object LOCK = new Object();
    static volatile boolean isReleased;
    long total;

    static int square(int value) {
        int result = value * value; // square
        return result;
    }

    static String greeting() {
        return "before";
    }

    int accumulate(int times, String label) {
        double half = times / 2.0;
        int sum = 0;
        for (int i = 0; i < times; i++) {
            sum += square(i % 100);
        }
        total += sum; // accumulated
        return sum;
    }

    static int divide(int dividend, int divisor) {
        Object unused = "still here";
        return dividend / divisor;
    }

    static int guarded(int divisor) {
        try {
            return divide(100, divisor);
        } catch (ArithmeticException e) {
            return -1;
        }
    }

    static synchronized int locked(int argument) {
        synchronized (LOCK) {
            counter += argument; // locked
        }
        return counter;
    }

    static void mark(String scene) {
    } // mark

    static void spin() {
        long rounds = 0;
        int[] kept = {1, 2, 3};
        boolean goesOn = true;
        while (goesOn) {
            rounds += square((int) rounds & 7) + 1;
            isReleased = rounds > 3_000_000;
        }
        System.out.println("left the loop");
    }

    static void inVirtualThread() {
        String where = "virtual";
        Thread.yield(); // virtual
        System.out.println(where);
    }

    public static void main(String[] arguments) throws Exception {
        Debuggee self = new Debuggee();
        mark("stepping");
        System.out.println(self.accumulate(2, "cold"));
        for (int i = 0; i < 3000; i++) self.accumulate(100, "warm");
        mark("compiled");
        System.out.println(self.accumulate(5, "hot"));
        for (int i = 0; i < 100_000; i++) guarded(i % 1000);
        mark("exceptions");
        System.out.println(guarded(0));
        mark("fields");
        self.accumulate(3, "watched");
        mark("frames");
        System.out.println(locked(10));
        System.out.println(Thread.holdsLock(LOCK) + " " + Thread.holdsLock(Debuggee.class));
        mark("methods");
        guarded(0);
        Thread spinner = new Thread(Debuggee::spin, "spinner");
        spinner.start();
        while (!isReleased) Thread.sleep(1);
        mark("running");
        spinner.join();
        mark("swapping");
        System.out.println(greeting()); // swapped
        if (Runtime.version().feature() >= 21) {
            mark("virtual");
            Runnable task = Debuggee::inVirtualThread;
            ((Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task)).join();
        }
        mark("end");
    }
}
