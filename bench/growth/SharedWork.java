package growth;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntToLongFunction;

/** Divides a fixed number of tasks among so many threads. */
final class SharedWork {
    private static final int SAMPLES = 3;

    private static long divide(int tasks, IntToLongFunction task, int threadCount) throws InterruptedException {
        AtomicLong total = new AtomicLong();
        Thread[] threads = new Thread[threadCount];
        for (int i = 0; i < threadCount; i++) {
            int first = i;
            threads[i] = new Thread(() -> {
                long sum = 0;
                for (int number = first; number < tasks; number += threadCount) {
                    sum += task.applyAsLong(number);
                }
                total.addAndGet(sum);
            });
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        return total.get();
    }

    /** One thread warms up, and computes the result that the samples must reach. */
    static void time(int tasks, IntToLongFunction task, int threadCount) throws InterruptedException {
        long expected = divide(tasks, task, 1);
        for (int sample = 0; sample < SAMPLES; sample++) {
            new Stopwatch().stop(divide(tasks, task, threadCount), expected);
        }
    }
}
