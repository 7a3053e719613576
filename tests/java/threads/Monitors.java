package threads;

import java.util.ArrayDeque;
import java.util.Queue;
import support.Check;

/** Mutual exclusion, recursion, wait and notify. */
public class Monitors {
    private final Queue<Integer> queue = new ArrayDeque<>();
    private long count;

    synchronized void increment() {
        count++;
    }

    synchronized void put(int value) throws InterruptedException {
        while (queue.size() == 8) {
            wait();
        }
        queue.add(value);
        notifyAll();
    }

    synchronized int take() throws InterruptedException {
        while (queue.isEmpty()) {
            wait();
        }
        notifyAll();
        return queue.remove();
    }

    /** Waiting gives up every level of the lock, and takes them all back. */
    synchronized int takeAtDepth(int depth) throws InterruptedException {
        int value = depth == 0 ? take() : takeAtDepth(depth - 1);
        return Thread.holdsLock(this) ? value : -1;
    }

    static void inParallel(Check.Action... actions) throws InterruptedException {
        Thread[] threads = new Thread[actions.length];
        for (int i = 0; i < threads.length; i++) {
            Check.Action action = actions[i];
            threads[i] = new Thread(() -> {
                try {
                    action.run();
                } catch (Throwable e) {
                    Check.print("unexpected", e);
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }

    public static void main(String[] args) throws Exception {
        Monitors shared = new Monitors();
        int hash = shared.hashCode();
        Check.Action increments = () -> {
            for (int i = 0; i < 50_000; i++) {
                shared.increment();
                synchronized (shared) {
                    shared.count += 2;
                    shared.increment();
                }
            }
        };
        inParallel(increments, increments, increments, increments);
        Check.print("contended count", shared.count);

        Monitors[] many = new Monitors[20_000];
        java.util.Arrays.setAll(many, i -> new Monitors());
        Check.Action sweep = () -> {
            for (Monitors each : many) {
                each.increment();
                each.hashCode();
            }
        };
        inParallel(sweep, sweep, sweep);
        Check.print("many locks", java.util.Arrays.stream(many).allMatch(each -> each.count == 3));

        long[] sums = new long[2];
        inParallel(() -> { for (int i = 0; i < 2000; i++) shared.put(i); },
                () -> { for (int i = 0; i < 1000; i++) sums[0] += shared.take(); },
                () -> { for (int i = 0; i < 1000; i++) sums[1] += shared.takeAtDepth(i % 300); });
        Check.print("handed over", sums[0] + sums[1]);
        Check.print("hash survives", shared.hashCode() == hash);

        Check.once("wait without the monitor", Check.doing(shared::wait));
        synchronized (shared) {
            Check.once("negative timeout", Check.doing(() -> shared.wait(-1)));
            long start = System.nanoTime();
            shared.wait(30);
            Check.print("timed wait", System.nanoTime() - start >= 29_000_000);
            Thread.currentThread().interrupt();
            Check.once("interrupted before waiting", Check.doing(shared::wait));
            Check.print("afterwards", Thread.holdsLock(shared) + " " + Thread.interrupted());
        }
    }
}
