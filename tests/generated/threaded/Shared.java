package threaded;

import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.ReentrantLock;

/** What the threads of a program from tests/threaded_programs.py share. {@code Shared FIRST_SEED COUNT} prints each one's digest. */
public abstract class Shared {
    static final int THREADS = 3, ROUNDS = 80;
    static final VarHandle BYTES = MethodHandles.arrayElementVarHandle(byte[].class);
    static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);

    static class Account {
        byte byteField;
        short shortField;
        char charField;
        int intField;
        long longField, added;
        final byte[] bytes;
        final short[] shorts;
        final char[] chars;
        final int[] ints;
        final long[] longs;

        Account(int length) {
            bytes = new byte[length];
            shorts = new short[length];
            chars = new char[length];
            ints = new int[length];
            longs = new long[length];
        }

        synchronized void add(int amount) {
            added += amount;
        }

        Object[] contents() {
            return new Object[] {byteField, shortField, charField, intField, longField, added, bytes, shorts, chars, ints, longs};
        }
    }

    static class Node {
        final int value;
        final int[] rest = new int[2];
        Node next;

        Node(int value) {
            this.value = value;
        }
    }

    final Account[] accounts = {new Account(8), new Account(8), new Account(8)};
    final Account underLock = new Account(8), slices3 = new Account(3 * THREADS), slices17 = new Account(17 * THREADS);
    final Account slices67 = new Account(67 * THREADS), slices130 = new Account(130 * THREADS);
    final ReentrantLock lock = new ReentrantLock();
    final AtomicLong total = new AtomicLong(), popped = new AtomicLong();
    final byte[] counters = new byte[8];
    final Map<Integer, Long> map = new ConcurrentHashMap<>();
    final AtomicReference<Node> stack = new AtomicReference<>();

    void push(Node node) {
        do node.next = stack.get();
        while (!stack.compareAndSet(node.next, node));
    }

    /** The thread that has pushed a node may still hold its lock. */
    void popAll() {
        for (Node node = stack.getAndSet(null); node != null; node = node.next) {
            synchronized (node) {
                popped.addAndGet(node.value * 31L + node.rest[0] * 7L + node.rest[1]);
            }
        }
    }

    // In each of three ways the threads take turns, and hand on a new object through a plain field.
    volatile int volatileTurn;
    final int[] releasedTurn = {0};
    int monitorTurn;
    Node byVolatile = new Node(1), byRelease = new Node(2), byMonitor = new Node(3);

    int passVolatile(int id, int value) {
        while (volatileTurn != id) Thread.yield();
        int received = byVolatile.value;
        byVolatile = new Node(received * 31 + value);
        volatileTurn = (id + 1) % THREADS;
        return received;
    }

    int passReleased(int id, int value) {
        while ((int) INTS.getAcquire(releasedTurn, 0) != id) Thread.yield();
        int received = byRelease.value;
        byRelease = new Node(received * 31 + value);
        INTS.setRelease(releasedTurn, 0, (id + 1) % THREADS);
        return received;
    }

    synchronized int passMonitor(int id, int value) {
        try {
            while (monitorTurn != id) wait();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        int received = byMonitor.value;
        byMonitor = new Node(received * 31 + value);
        monitorTurn = (id + 1) % THREADS;
        notifyAll();
        return received;
    }

    abstract int run(int id, int round, int x);

    int digest(ExecutorService pool) throws Exception {
        CyclicBarrier barrier = new CyclicBarrier(THREADS);
        List<Future<Integer>> results = new ArrayList<>();
        for (int each = 0; each < THREADS; each++) {
            int id = each;
            results.add(pool.submit(() -> {
                int x = id;
                for (int round = 0; round < ROUNDS; round++) {
                    if (round % 16 == 0) barrier.await();
                    x = run(id, round, x);
                    popAll();
                }
                return x;
            }));
        }
        List<Object> all = new ArrayList<>();
        for (Future<Integer> result : results) all.add(result.get());
        all.addAll(List.of(total.get(), popped.get(), counters, map));
        for (Account account : accounts) all.add(account.contents());
        for (Account account : List.of(underLock, slices3, slices17, slices67, slices130)) all.add(account.contents());
        return Arrays.deepHashCode(all.toArray());
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(THREADS, task -> {
            Thread thread = new Thread(task);
            thread.setDaemon(true);
            return thread;
        });
        long first = Long.parseLong(args[0]);
        for (long seed = first; seed < first + Integer.parseInt(args[1]); seed++) {
            Shared program = (Shared) Class.forName("threaded.Program" + seed).getConstructor().newInstance();
            System.out.println("seed " + seed + ": " + program.digest(pool));
        }
    }
}
