package growth;

import java.util.concurrent.Phaser;

/** So many threads, all alive at once. Each allocates, takes a shared lock and waits for the others. */
public final class ManyThreads {
    private static final int PHASES = 10;
    private static final int TREES = 400;
    private static final int DEPTH = 7;

    private static long total;

    private static synchronized void add(long weight) {
        total += weight;
    }

    private static void work(Phaser phaser) {
        for (int phase = 0; phase < PHASES; phase++) {
            for (int i = 0; i < TREES; i++) {
                add(new Tree(DEPTH, 1).totalWeight());
            }
            phaser.arriveAndAwaitAdvance();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread[] threads = new Thread[Integer.parseInt(args[0])];
        Phaser phaser = new Phaser(threads.length);
        Stopwatch stopwatch = new Stopwatch();
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> work(phaser));
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        stopwatch.stop(total, (long) threads.length * PHASES * TREES * Tree.nodes(DEPTH));
    }
}
