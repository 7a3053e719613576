import java.lang.invoke.*;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntUnaryOperator;

/** Programs with one planted fault each, and some with none. Each runs for as long as it is told. */
public class Faults {
    static volatile Object kept;
    static final int[] DATA = new int[4000], MORE = new int[4000];

    static void runningTotal(int[] values) {
        for (int i = 1; i < values.length; i++) { // the loop
            values[i] += values[i - 1] * 3;
        }
    }

    static final IntUnaryOperator[] STEPS = new IntUnaryOperator[4000];

    static int applyAll(int x) {
        for (IntUnaryOperator step : STEPS) {
            x = step.applyAsInt(x); // the megamorphic call
        }
        return x;
    }

    static int next(int x) {
        return x * 31 + 7;
    }

    static int callOften(int x) {
        for (int i = 0; i < 10_000; i++) {
            x = next(x); // the call that an option keeps
        }
        return x;
    }

    record Point(long x, long y, long z) {}

    static Point latest;

    static void record(int count) {
        for (int i = 0; i < count; i++) {
            Point point = new Point(i, count, 0); // the allocation
            latest = point; // the escape
            VarHandle.releaseFence();
        }
    }

    static final MutableCallSite SITE = new MutableCallSite(MethodType.methodType(int.class));
    static final MethodHandle CONSTANT = SITE.dynamicInvoker();

    static int readSite() throws Throwable {
        int sum = 0;
        for (int i = 0; i < 200_000; i++) {
            sum = sum * 31 + (int) CONSTANT.invokeExact(); // the handle
        }
        return sum;
    }

    /** Each phase takes a path that the code of the one before has left out. */
    static int inPhase(int phase) {
        int x = 1; // the discarded method
        for (int i = 0; i < 300_000; i++) {
            x += switch (phase) {
                case 0 -> x >> 1; case 1 -> x >> 2; case 2 -> x >> 3; case 3 -> x >> 4; case 4 -> x >> 5;
                case 5 -> x >> 6; case 6 -> x >> 7; case 7 -> x >> 8; case 8 -> x >> 9; case 9 -> x >> 10;
                case 10 -> x >> 11; case 11 -> x >> 12; case 12 -> x >> 13; case 13 -> x >> 14; case 14 -> x >> 15;
                case 15 -> x >> 16; case 16 -> x >> 17; case 17 -> x >> 18; case 18 -> x >> 19; case 19 -> x >> 20;
                case 20 -> x >> 21; case 21 -> x >> 22; case 22 -> x >> 23; case 23 -> x >> 24; case 24 -> x >> 25;
                default -> i;
            };
        }
        return x;
    }

    static final Object MONITOR = new Object();
    static final ReentrantLock LOCK = new ReentrantLock();

    static void underMonitor() {
        synchronized (MONITOR) { // the monitor
            kept = Workloads.heavy(1, 500_000); // under the monitor
        }
    }

    static void underLock() {
        LOCK.lock(); // the lock
        try {
            kept = Workloads.heavy(1, 500_000);
        } finally {
            LOCK.unlock();
        }
    }

    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    /** A vectorised loop, objects that do not escape, a lock that nobody else wants, recursion and a recurrence. */
    static synchronized long clean() {
        long sum = Workloads.heavy(1, 20_000) + fibonacci(20);
        for (int round = 0; round < 100; round++) {
            for (int i = 0; i < DATA.length; i++) MORE[i] += DATA[i] * round;
        }
        for (int i = 0; i < 20_000; i++) sum = sum * 3 + new Point(i, sum, 0).x();
        return sum;
    }

    static Object[] hoard = new Object[1 << 20];
    static int hoarded;

    /** Of 6 KB, it keeps 1 KB for a long while. */
    static void keepSome() {
        hoard[hoarded++ % hoard.length] = new long[126]; // what survives
        for (int i = 0; i < 100; i++) kept = new int[6]; // what dies
        kept = new StringBuilder(1008); // in the library
    }

    /** A thread with a new name runs a new class in a new loader, at a new depth. */
    static void churn(int round) throws Exception {
        byte[] bytes = Faults.class.getResourceAsStream("Workloads.class").readAllBytes();
        var descend = new ClassLoader() {
            Class<?> define() { return defineClass("Workloads", bytes, 0, bytes.length); }
        }.define().getDeclaredMethod("descend", int.class);
        descend.setAccessible(true);
        Thread thread = new Thread(() -> repeat(1, ignored -> descend.invoke(null, round % 300)), "request-" + round);
        thread.start();
        thread.join();
        if (round % 50 == 0) System.gc();
    }

    interface Work {
        void run(int round) throws Throwable;
    }

    static void repeat(long millis, Work work) {
        try {
            long end = System.nanoTime() + millis * 1_000_000;
            for (int round = 0; System.nanoTime() < end; round++) work.run(round);
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    static void inThreads(long millis, String name, Work work) throws InterruptedException {
        Thread[] threads = new Thread[3];
        for (int i = 0; i < threads.length; i++) (threads[i] = new Thread(() -> repeat(millis, work), name + i)).start();
        for (Thread thread : threads) thread.join(); // the join
    }

    public static void main(String[] args) throws Exception {
        IntUnaryOperator[] kinds = {x -> x + 1, x -> x ^ 5, x -> x * 3, x -> x - 7, x -> ~x};
        java.util.Random random = new java.util.Random(1);
        java.util.Arrays.setAll(STEPS, i -> kinds[random.nextInt(kinds.length)]);
        long millis = Long.parseLong(args[1]);
        switch (args[0]) {
            case "loop" -> repeat(millis, round -> runningTotal(DATA));
            case "megamorphic" -> repeat(millis, round -> kept = applyAll(round));
            case "call" -> repeat(millis, round -> kept = callOften(round));
            case "allocation" -> repeat(millis, round -> record(10_000));
            case "discards" -> repeat(millis, round -> kept = inPhase(round / 3 % 25));
            case "handle" -> repeat(millis, round -> {
                SITE.setTarget(MethodHandles.constant(int.class, round));
                kept = readSite();
            });
            case "monitor" -> inThreads(millis, args.length > 2 ? args[2] : "worker-", round -> underMonitor());
            case "lock" -> inThreads(millis, "worker-", round -> underLock());
            case "clean" -> repeat(millis, round -> kept = clean());
            case "survivors" -> {
                for (int i = 0; i < millis; i++) keepSome();
            }
            case "texts" -> {
                String one = "x".repeat(2000), other = "x".repeat(2000);
                repeat(millis, round -> {
                    for (int i = 0; i < 1000; i++) DATA[i] = one.compareTo(other);
                });
            }
            case "churn" -> repeat(millis, round -> churn(round));
            case "idle" -> {
                Thread.sleep(millis); // the sleep
                new ProcessBuilder("sleep", "" + millis / 1000.0).start().getInputStream().read(); // the read
            }
            case "phases" -> {
                repeat(millis, round -> kept = Workloads.light(1, 100_000));
                repeat(4 * millis, round -> kept = Workloads.heavy(1, 100_000));
            }
            case "server" -> {
                System.out.println("ready");
                repeat(millis, round -> runningTotal(DATA));
            }
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
