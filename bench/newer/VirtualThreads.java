package newer;

import java.util.concurrent.Callable;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.atomic.LongAdder;

final class VirtualThreads {
    private static final ScopedValue<Integer> DEPTH = ScopedValue.newInstance();

    /** Runs the same task in many threads, and adds up the results. */
    private static long inThreads(int count, Callable<Integer> task) throws InterruptedException {
        LongAdder total = new LongAdder();
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) {
            threads[i] = Thread.startVirtualThread(() -> {
                try {
                    total.add(task.call());
                } catch (Exception failure) {
                    throw new IllegalStateException(failure);
                }
            });
        }
        for (Thread thread : threads) thread.join();
        return total.sum();
    }

    static long start() throws InterruptedException {
        return inThreads(10_000, () -> 1);
    }

    static long takeTurns() throws InterruptedException {
        return inThreads(100, () -> {
            for (int i = 0; i < 500; i++) Thread.yield();
            return 1;
        });
    }

    static long passMessages() throws InterruptedException {
        SynchronousQueue<Integer> queue = new SynchronousQueue<>();
        Thread.startVirtualThread(() -> {
            try {
                for (int i = 0; i < 20_000; i++) queue.put(i & 63);
            } catch (InterruptedException failure) {
                throw new IllegalStateException(failure);
            }
        });
        return inThreads(20, () -> {
            int sum = 0;
            for (int i = 0; i < 1000; i++) sum += queue.take();
            return sum;
        });
    }

    static long scopedValues() {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += ScopedValue.where(DEPTH, i & 63).call(() -> {
                int inner = 0;
                for (int j = 0; j < 10; j++) inner += DEPTH.get();
                return inner;
            });
        }
        return sum;
    }
}
