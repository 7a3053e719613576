// java: 25
// flags: -Djdk.virtualThreadScheduler.parallelism=2 -Djdk.virtualThreadScheduler.maxPoolSize=2
package virtual;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.IntConsumer;
import support.Await;
import support.Check;

/** A virtual thread leaves its carrier while it holds a monitor, waits for one, or waits on one (JEP 491). */
public class Monitors {
    static final Object LOCK = new Object();
    static long counter;

    static void inThreads(int count, int platformThreads, IntConsumer task) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int index = i;
            threads.add((i < platformThreads ? Thread.ofPlatform() : Thread.ofVirtual()).start(() -> task.accept(index)));
        }
        for (Thread thread : threads) thread.join();
    }

    static long countsUnderLock() throws InterruptedException {
        inThreads(50, 2, index -> {
            for (int i = 0; i < 300; i++) {
                synchronized (LOCK) {
                    long seen = counter;
                    if (i % 10 == 0) Thread.yield();
                    counter = Thread.holdsLock(LOCK) ? seen + 1 : -1;
                }
            }
        });
        return counter;
    }

    static long passesItems() throws InterruptedException {
        Queue<Integer> queue = new ArrayDeque<>();
        long[] sum = {0};
        inThreads(40, 2, index -> {
            for (int i = 0; i < 100; i++) {
                synchronized (queue) {
                    try {
                        while (queue.size() == (index % 2 == 0 ? 3 : 0)) queue.wait(index % 3);
                    } catch (InterruptedException e) {
                        throw new AssertionError(e);
                    }
                    if (index % 2 == 0) queue.add(i);
                    else sum[0] += queue.remove();
                    queue.notifyAll();
                }
            }
        });
        return sum[0];
    }

    static void waitOnce(String label, long millis) {
        synchronized (LOCK) {
            synchronized (LOCK) {
                Check.once(label, Check.doing(() -> LOCK.wait(millis)));
            }
            Check.print("held, interrupted", List.of(Thread.holdsLock(LOCK), Thread.interrupted()));
        }
    }

    public static void main(String[] args) throws Exception {
        Check.once("counting", Monitors::countsUnderLock);
        Check.once("waiting", Monitors::passesItems);
        Thread.startVirtualThread(() -> waitOnce("timed out", 5)).join();

        Thread waiter = Await.state(Thread.startVirtualThread(() -> waitOnce("interrupted", 0)), Thread.State.WAITING);
        Check.print("waits in", waiter.getStackTrace()[0].getMethodName());
        waiter.interrupt();
        waiter.join();

        List<Thread> blocked = new ArrayList<>();
        synchronized (LOCK) {
            for (int i = 0; i < 10; i++) {
                blocked.add(Await.state(Thread.startVirtualThread(() -> {
                    synchronized (LOCK) {
                        counter++;
                    }
                }), Thread.State.BLOCKED));
            }
            System.gc();
        }
        for (Thread thread : blocked) thread.join();
        Check.print("after blocking", counter);
    }
}
