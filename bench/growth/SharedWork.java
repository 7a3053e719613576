package growth;

import java.util.concurrent.atomic.AtomicLong;

/** Divides a fixed amount of allocating and computing among so many threads. */
public final class SharedWork {
    private static final int TREES = 60_000;
    private static final int DEPTH = 8;
    private static final int SAMPLES = 4;

    private static long buildAndWeigh(int trees) {
        long weight = 0;
        for (int i = 0; i < trees; i++) {
            weight += new Tree(DEPTH, 1).totalWeight();
        }
        return weight;
    }

    private static long divideAmong(int count) throws InterruptedException {
        AtomicLong total = new AtomicLong();
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) {
            threads[i] = new Thread(() -> total.addAndGet(buildAndWeigh(TREES / count)));
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        return total.get();
    }

    public static void main(String[] args) throws InterruptedException {
        int count = Integer.parseInt(args[0]);
        divideAmong(count); // to warm up
        for (int sample = 0; sample < SAMPLES; sample++) {
            new Stopwatch().stop(divideAmong(count), (long) TREES * Tree.nodes(DEPTH));
        }
    }
}
