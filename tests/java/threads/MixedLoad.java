// flags: -Xmx256m
package threads;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import support.Plugins;

/**
 * Threads race through class loading, resolution, cache updates, recompilation and contended locks while
 * collections unload what they drop. Each checks its own results. Given a number of seconds, it runs for that
 * long and prints its progress and memory.
 */
public class MixedLoad {
    /** Is shared as soon as it exists, so threads race to resolve, initialise and compile what it uses. */
    public static class Plugin implements IntBinaryOperator {
        public int applyAsInt(int path, int value) {
            switch (path) {
                case 0: return new PluginShape().apply(value);
                case 1: return shape(value).apply(value);
                case 2: return ((IntUnaryOperator) x -> x + PluginShape.ONE[0]).applyAsInt(value);
                case 3: return Integer.parseInt("" + value) + 1;
                default:
                    try {
                        return (path == 4 ? null : shape(value)).apply(value);
                    } catch (NullPointerException e) {
                        e.getStackTrace();
                        return value + 1;
                    }
            }
        }

        static PluginShape shape(int value) {
            return value % 512 == 511 ? new PluginLateShape() : new PluginShape();
        }
    }

    public static class PluginShape {
        static final int[] ONE = {1};

        int apply(int value) {
            return value + ONE[0];
        }
    }

    public static class PluginLateShape extends PluginShape {
        @Override
        synchronized int apply(int value) {
            return value + 1;
        }
    }

    public static class Hidden implements IntBinaryOperator {
        public int applyAsInt(int path, int value) {
            return value + 1;
        }
    }

    static class Account {
        long in, out;
    }

    static final int SLOTS = 8;
    static final AtomicReferenceArray<IntBinaryOperator> OPERATORS = new AtomicReferenceArray<>(SLOTS);
    static final AtomicReferenceArray<Account> ACCOUNTS = new AtomicReferenceArray<>(SLOTS);
    static final AtomicReferenceArray<Object> BALLAST = new AtomicReferenceArray<>(2000);
    static final MethodType BINARY = MethodType.methodType(int.class, int.class, int.class);
    static volatile boolean isOver;

    static void expect(long actual, long wanted) {
        if (actual != wanted) throw new AssertionError(actual + " instead of " + wanted);
    }

    static IntBinaryOperator newOperator(int kind) throws Exception {
        if (kind == 0) {
            byte[] bytes = Plugins.bytesOf(Hidden.class.getName());
            return Plugins.instance(MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass());
        }
        if (kind > 1) return Plugins.instance(new Plugins().copyOf(Plugin.class));
        return (IntBinaryOperator) Proxy.newProxyInstance(new Plugins(), new Class<?>[] {IntBinaryOperator.class},
                                                          (proxy, method, arguments) -> (int) arguments[1] + 1);
    }

    static void load(Random random) throws Exception {
        OPERATORS.set(random.nextInt(SLOTS), newOperator(random.nextInt(6)));
        Thread.sleep(1);
    }

    /** One path for long enough to be compiled alone, and then all of them. */
    static void call(Random random) {
        IntBinaryOperator operator = OPERATORS.get(random.nextInt(SLOTS));
        int path = random.nextInt(4), value = 0;
        for (int i = 0; i < 1500; i++) value = operator.applyAsInt(i < 1480 ? path : i % 6, value);
        expect(value, 1500);
    }

    static void reflect(Random random) throws Throwable {
        IntBinaryOperator operator = OPERATORS.get(random.nextInt(SLOTS));
        var method = operator.getClass().getMethod("applyAsInt", int.class, int.class);
        MethodHandle handle = MethodHandles.lookup().findVirtual(IntBinaryOperator.class, "applyAsInt", BINARY).bindTo(operator);
        for (int i = 0; i < 600; i++) {
            expect((int) handle.invokeExact(1, i), i + 1);
            expect((int) method.invoke(operator, 2, i), i + 1);
        }
    }

    static void lock(Random random) throws InterruptedException {
        if (random.nextInt(50) == 0) ACCOUNTS.set(random.nextInt(SLOTS), new Account());
        Account account = ACCOUNTS.get(random.nextInt(SLOTS));
        synchronized (account) {
            account.in++;
            if (random.nextInt(200) == 0) Thread.yield();
            expect(++account.out, account.in);
            if (random.nextInt(100) == 0) account.wait(1);
            account.notifyAll();
        }
    }

    static void allocate(Random random) {
        Map<String, int[]> map = new HashMap<>();
        for (int i = 0; i < 100; i++) map.put(("key " + random.nextInt(1_000_000)).intern(), new int[] {i, -i});
        map.values().forEach(pair -> expect(pair[0], -pair[1]));
        BALLAST.set(random.nextInt(BALLAST.length()), List.of(map, new WeakReference<>(map), new byte[random.nextInt(40_000)]));
    }

    static void spawn(Random random) throws Exception {
        CompletableFuture.runAsync(() -> call(random), task -> new Thread(task).start()).get();
    }

    static void inspect(Random random) throws InterruptedException {
        expect(Thread.getAllStackTraces().containsKey(Thread.currentThread()) ? 1 : 0, 1);
        ManagementFactory.getThreadMXBean().dumpAllThreads(true, false);
        if (random.nextInt(4) == 0) System.gc();
        Thread.sleep(50);
    }

    interface Job {
        void step(Random random) throws Throwable;
    }

    static Thread start(Job job, int seed, AtomicLong steps) {
        Thread thread = new Thread(() -> {
            Random random = new Random(seed);
            try {
                do {
                    job.step(random);
                    steps.incrementAndGet();
                } while (!isOver);
            } catch (Throwable e) {
                e.printStackTrace();
                Runtime.getRuntime().halt(1);
            }
        });
        thread.start();
        return thread;
    }

    static void report(int seconds, Map<String, AtomicLong> steps) throws Exception {
        String resident = Files.readAllLines(Path.of("/proc/self/status")).stream()
            .filter(line -> line.startsWith("VmRSS")).findFirst().get();
        var classes = ManagementFactory.getClassLoadingMXBean();
        long outsideHeap = ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed();
        System.out.printf("%d s: %s, metadata and code %d kB, classes %d loaded and %d unloaded, steps %s%n", seconds,
                          resident, outsideHeap >> 10, classes.getLoadedClassCount(), classes.getUnloadedClassCount(), steps);
    }

    public static void main(String[] args) throws Exception {
        for (int slot = 0; slot < SLOTS; slot++) {
            OPERATORS.set(slot, newOperator(slot));
            ACCOUNTS.set(slot, new Account());
        }
        Map<String, Job> jobs = new TreeMap<>(Map.of(
            "load", MixedLoad::load, "call", MixedLoad::call, "reflect", MixedLoad::reflect, "lock", MixedLoad::lock,
            "allocate", MixedLoad::allocate, "spawn", MixedLoad::spawn, "inspect", MixedLoad::inspect));
        Map<String, AtomicLong> steps = new TreeMap<>();
        List<Thread> threads = new ArrayList<>();
        jobs.forEach((name, job) -> {
            steps.put(name, new AtomicLong());
            for (int copy = 0; copy < 2; copy++) threads.add(start(job, threads.size(), steps.get(name)));
        });

        int seconds = args.length > 0 ? Integer.parseInt(args[0]) : 2;
        long start = System.nanoTime();
        for (int second = 1; second <= seconds; second++) {
            TimeUnit.NANOSECONDS.sleep(start + TimeUnit.SECONDS.toNanos(second) - System.nanoTime());
            if (args.length > 0 && second % Math.max(seconds / 20, 1) == 0) report(second, steps);
        }
        isOver = true;
        for (Thread thread : threads) thread.join();
        System.out.println("all ended: " + steps.keySet());
    }
}
