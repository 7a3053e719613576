package threads;

import java.util.Arrays;
import support.Await;
import support.Check;

/** Collections make idle locks thin again while other threads are entering and waiting on them. */
public class LocksUnderCollection {
    static class Counter {
        int count;
    }

    static int enter(Object lock, int times) throws InterruptedException {
        synchronized (lock) {
            if (times > 1) return 1 + enter(lock, times - 1);
            System.gc();
            lock.wait(1);
            return 1;
        }
    }

    public static void main(String[] args) throws Exception {
        Object lock = new Object();
        Check.print("entered", enter(lock, 600));
        Check.print("still held", Thread.holdsLock(lock));

        Counter[] counters = new Counter[8];
        Arrays.setAll(counters, i -> new Counter());
        Thread[] workers = new Thread[4];
        Arrays.setAll(workers, i -> Await.daemon("worker", () -> {
            for (int round = 0; round < 40_000; round++) {
                Counter counter = counters[round / 50 % counters.length];
                synchronized (counter) {
                    int seen = counter.count;
                    if (round % 1000 == 0) Thread.yield();
                    counter.count = seen + 1;
                    counter.notifyAll();
                    if (round % 2000 == 0) counter.wait(1);
                }
                if (round % 2500 == 0) System.gc();
            }
        }));
        for (Thread worker : workers) worker.join();
        Check.print("counts", Arrays.stream(counters).mapToInt(counter -> counter.count).toArray());
    }
}
