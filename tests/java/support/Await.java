package support;

import java.util.function.BooleanSupplier;

/** Waits for other threads and for the collector. The runner's time limit ends a wait that never would. */
public final class Await {
    private Await() {}

    public static void until(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) Thread.yield();
    }

    public static Thread state(Thread thread, Thread.State state) {
        until(() -> thread.getState() == state);
        return thread;
    }

    public static void collectingUntil(BooleanSupplier condition) throws InterruptedException {
        for (System.gc(); !condition.getAsBoolean(); System.gc()) Thread.sleep(2);
    }

    /** Starts a daemon, which prints what it throws. */
    public static Thread daemon(String name, Check.Action body) {
        Thread thread = new Thread(() -> {
            try {
                body.run();
            } catch (Throwable e) {
                Check.print(name, e);
            }
        }, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
