package threads;

import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import support.Await;
import support.Check;

/** Outcomes that JLS 17.4 forbids do not occur, and writes become visible to loops that make no calls. */
public class MemoryModel {
    static final int ROUNDS = 100_000;

    static class Pair {
        volatile int x;
        volatile int y;
        int seenX;
        int seenY;
    }

    static volatile boolean published;
    static int payload;
    static volatile long wide;

    static void together(Check.Action first, Check.Action second) throws Exception {
        CyclicBarrier start = new CyclicBarrier(2);
        Thread a = Await.daemon("first", () -> { start.await(); first.run(); });
        Thread b = Await.daemon("second", () -> { start.await(); second.run(); });
        a.join();
        b.join();
    }

    /** Each thread writes one variable and reads the other, so at least one of them sees a write. */
    static void storesPrecedeLoads() throws Exception {
        Pair[] pairs = new Pair[ROUNDS];
        java.util.Arrays.setAll(pairs, i -> new Pair());
        AtomicIntegerArray cells = new AtomicIntegerArray(2 * ROUNDS);
        int[] seen = new int[2 * ROUNDS];
        together(() -> {
            for (int i = 0; i < ROUNDS; i++) {
                pairs[i].x = 1;
                pairs[i].seenY = pairs[i].y;
                cells.set(2 * i, 1);
                seen[2 * i] = cells.get(2 * i + 1);
            }
        }, () -> {
            for (int i = 0; i < ROUNDS; i++) {
                pairs[i].y = 1;
                pairs[i].seenX = pairs[i].x;
                cells.set(2 * i + 1, 1);
                seen[2 * i + 1] = cells.get(2 * i);
            }
        });
        int fields = 0;
        int elements = 0;
        for (int i = 0; i < ROUNDS; i++) {
            if (pairs[i].seenX + pairs[i].seenY == 0) fields++;
            if (seen[2 * i] + seen[2 * i + 1] == 0) elements++;
        }
        Check.print("reordered fields", fields);
        Check.print("reordered elements", elements);
    }

    public static void main(String[] args) throws Exception {
        storesPrecedeLoads();

        together(() -> {
            while (!published) {}
            Check.print("payload", payload);
        }, () -> {
            Thread.sleep(50);
            payload = 42;
            published = true;
        });

        together(() -> {
            for (int i = 0; i < ROUNDS; i++) wide = ~wide;
        }, () -> {
            int torn = 0;
            for (int i = 0; i < ROUNDS; i++) {
                long value = wide;
                if (value != 0 && value != -1) torn++;
            }
            Check.print("torn", torn);
        });

        LockSupport.unpark(Thread.currentThread());
        LockSupport.park();
        Check.print("a permit given early is kept", true);
        LockSupport.parkUntil(System.currentTimeMillis() - 1);
        LockSupport.parkUntil(Long.MIN_VALUE);
        Thread parked = Await.daemon("parked", () -> {
            while (!Thread.currentThread().isInterrupted()) LockSupport.parkNanos(Long.MAX_VALUE);
        });
        Await.state(parked, Thread.State.TIMED_WAITING).interrupt();
        parked.join();
        Check.print("an interrupt ends a park", parked.getState());
    }
}
