import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntUnaryOperator;

/** Methods that move up the tiers. The tests name its lines. */
public class Tiers implements IntUnaryOperator {
    static int square(int n) {
        return n * n;
    }

    // The arguments fill the registers and go on in memory.
    static double mix(int a, double b, long c, float d, String e, int f, double g, String h) {
        return a + b + c + d + e.length() + f + g + h.length();
    }

    // It is called once, so its locals and its lock must survive two replacements on the stack.
    static synchronized String longLoop(String text, double step) {
        int depth = new Throwable().getStackTrace().length;
        double total = 0;
        long sum = 0;
        for (int i = 0; i < 300_000; i++) {
            total += step;
            sum += i;
            if (i % 1000 == 0 && new Throwable().getStackTrace().length != depth) return "deeper";
        }
        return text + " " + total + " " + sum + " " + Thread.holdsLock(Tiers.class);
    }

    @Override
    public int applyAsInt(int n) {
        return n + 1;
    }

    static WeakReference<ClassLoader> heatUpAndDrop() throws Exception {
        try (URLClassLoader loader = new URLClassLoader(new URL[] {Path.of(".").toUri().toURL()}, null)) {
            IntUnaryOperator copy = (IntUnaryOperator) loader.loadClass("Tiers").getConstructor().newInstance();
            for (int i = 0; i < 21_000; i++) copy.applyAsInt(i);
            return new WeakReference<>(loader);
        }
    }

    static void describeThreads() throws Exception {
        System.out.println("beans " + (ManagementFactory.getThreadMXBean().dumpAllThreads(true, true).length
                == Thread.getAllStackTraces().size()));
        for (Path task : Files.list(Path.of("/proc/self/task")).toList()) {
            if (!Files.readString(task.resolve("comm")).startsWith("tamp optimiser")) continue;
            Files.lines(task.resolve("status")).filter(line -> line.startsWith("SigBlk")).forEach(System.out::println);
        }
    }

    public static void main(String[] args) throws Exception {
        String mode = args.length > 0 ? args[0] : "";
        if (mode.equals("unload")) {
            int kept = 0;
            for (int round = 0; round < 20; round++) {
                WeakReference<ClassLoader> loader = heatUpAndDrop();
                System.gc();
                if (loader.get() != null) kept++;
            }
            System.out.println(kept + " kept");
            return;
        }
        double total = 0;
        for (int i = 0; i < 30_000; i++) total += square(i & 7) + mix(i & 1, 0.5, 2, 0.25f, "abc", 4, 8, "z");
        System.out.println(total + " " + longLoop("loop", 0.5) + " " + Thread.holdsLock(Tiers.class));
        if (mode.equals("threads")) {
            Thread.sleep(500);
            describeThreads();
        }
    }
}
