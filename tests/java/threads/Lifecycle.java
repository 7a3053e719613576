// exit: 3
package threads;

import java.util.concurrent.locks.LockSupport;
import support.Check;

/** Thread states, interrupts, parking, daemons, and an exit from another thread that runs the hooks. */
public class Lifecycle {
    static volatile boolean stop;

    static Thread start(String label, Check.Case body, Thread.State awaited) throws InterruptedException {
        Thread thread = new Thread(() -> Check.once(label, body), label);
        thread.setDaemon(true);
        thread.start();
        while (thread.getState() != awaited) {
            Thread.sleep(1);
        }
        return thread;
    }

    static void interruptWhile(String label, Thread.State state, Check.Action block) throws InterruptedException {
        Thread thread = start(label, () -> {
            try {
                block.run();
                return "returned, interrupted " + Thread.interrupted();
            } catch (InterruptedException e) {
                return e + ", interrupted " + Thread.interrupted();
            }
        }, state);
        thread.interrupt();
        thread.join();
    }

    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        Check.print(
                "main", main + " " + main.isDaemon() + " " + main.getState() + " " + main.getThreadGroup().getParent());

        Thread brief = new Thread(() -> {});
        Check.print("new", brief.getName() + " " + brief.getState() + " " + brief.isAlive());
        brief.start();
        brief.join();
        Check.print("ended", brief.getState() + " " + brief.isAlive() + " " + brief.getThreadGroup());
        Check.once("started twice", Check.doing(brief::start));

        Object lock = new Object();
        interruptWhile("sleeping", Thread.State.TIMED_WAITING, () -> Thread.sleep(100_000));
        interruptWhile("waiting", Thread.State.WAITING, () -> { synchronized (lock) { lock.wait(); } });
        interruptWhile("joining", Thread.State.WAITING, main::join);
        interruptWhile("parked", Thread.State.WAITING, () -> {
            while (!Thread.currentThread().isInterrupted()) LockSupport.park();
        });

        Thread blocked;
        synchronized (lock) {
            blocked = start("blocked", () -> { synchronized (lock) { return "entered"; } }, Thread.State.BLOCKED);
            Check.print("its top frame", blocked.getStackTrace()[0].getClassName());
        }
        blocked.join();

        LockSupport.unpark(main);
        LockSupport.park();
        Check.once("negative sleep", Check.doing(() -> Thread.sleep(-1)));

        Thread spinner = start("spinning", () -> {
            while (!stop) {}
            return "saw the volatile write";
        }, Thread.State.RUNNABLE);
        Thread.sleep(30);
        System.gc();
        stop = true;
        spinner.join();

        start("daemon", Check.doing(() -> Thread.sleep(100_000)), Thread.State.TIMED_WAITING);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook ran")));
        new Thread(() -> System.exit(3)).start();
        main.join();
    }
}
