package threads;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import support.Check;

/** java.util.concurrent under contention, while the threads allocate and the collector runs. */
public class ConcurrentLibrary {
    record Link(int value, Link next) {}

    private static final int THREADS = 4;

    static long guarded;

    public static void main(String[] args) throws Exception {
        AtomicInteger ints = new AtomicInteger();
        AtomicLong longs = new AtomicLong();
        LongAdder adder = new LongAdder();
        AtomicReference<Link> stack = new AtomicReference<>();
        Map<Integer, Integer> map = new ConcurrentHashMap<>();
        ReentrantLock lock = new ReentrantLock();
        ThreadLocal<int[]> own = ThreadLocal.withInitial(() -> new int[1]);
        CyclicBarrier barrier = new CyclicBarrier(THREADS);

        Callable<Integer> work = () -> {
            barrier.await();
            for (int i = 0; i < 10_000; i++) {
                int value = i;
                ints.incrementAndGet();
                longs.accumulateAndGet(1L << 33, Long::sum);
                adder.add(i);
                stack.updateAndGet(top -> new Link(value, top));
                map.merge(i % 7, 1, Integer::sum);
                own.get()[0]++;
                lock.lock();
                try {
                    guarded++;
                } finally {
                    lock.unlock();
                }
                if (i % 4000 == 3999) {
                    System.gc();
                }
            }
            return own.get()[0];
        };
        ExecutorService pool = Executors.newFixedThreadPool(THREADS);
        List<Integer> counts = new ArrayList<>();
        for (Future<Integer> future : pool.invokeAll(Collections.nCopies(THREADS, work))) {
            counts.add(future.get());
        }
        long stacked = 0;
        for (Link link = stack.get(); link != null; link = link.next()) {
            stacked += link.value();
        }
        Check.print("totals", List.of(ints, longs, adder, stacked, guarded, counts, new TreeMap<>(map)));
        Check.once("futures", () -> CompletableFuture.supplyAsync(() -> 6, pool)
                .thenCombine(CompletableFuture.supplyAsync(() -> 7), (a, b) -> a * b).get());
        Check.once("failure", () -> pool.submit(() -> 1 / args.length).get());
        pool.shutdown();
    }
}
