package heap;

import java.util.concurrent.locks.LockSupport;

/** Collects beside so many parked threads: first by making garbage, and then with System.gc(), which it times. */
public final class ParkedThreads {
    private static final int GARBAGE_KILOBYTES = 1 << 20;
    private static final int SAMPLES = 15;

    private static volatile Object sink;

    public static void main(String[] args) {
        for (int i = Integer.parseInt(args[0]); i > 0; i--) {
            Thread thread = new Thread(() -> {
                while (true) {
                    LockSupport.park();
                }
            });
            thread.setDaemon(true);
            thread.start();
            while (thread.getState() != Thread.State.WAITING) {
                Thread.yield();
            }
        }
        System.out.println("measuring");
        for (int i = 0; i < GARBAGE_KILOBYTES; i++) {
            sink = new byte[1008];
        }
        for (int sample = 0; sample < SAMPLES; sample++) {
            long start = System.nanoTime();
            System.gc();
            Meter.print("sample", System.nanoTime() - start);
        }
    }
}
