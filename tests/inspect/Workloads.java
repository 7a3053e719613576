import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.zip.Deflater;

/** Programs whose time goes to a known place. Each runs for as much CPU time as it is told, in any mode. */
public class Workloads {
    static volatile Object kept;

    interface Shape {
        long area();
    }

    record Square(long side) implements Shape {
        public long area() { return side * side; }
    }

    record Strip(long length) implements Shape {
        public long area() { return length + 1; }
    }

    record Dot() implements Shape {
        public long area() { return 1; }
    }

    /** A counted loop, which compiled code runs without a poll. */
    static long heavy(long x, int rounds) {
        for (int i = 0; i < rounds; i++) {
            x = x * 6364136223846793005L + (x >>> 29) + i; // </script><b id="from-source">
        }
        return x;
    }

    static long light(long x, int rounds) {
        for (int i = 0; i < rounds; i++) {
            x = x * 6364136223846793005L + (x >>> 29) + i;
        }
        return x;
    }

    static long divide(long x, long by) {
        return (x | 1L << 62) / by / by / by + x;
    }

    static long divideOften(Shape one, Shape[] many) {
        long x = many[0].area();
        for (int i = 0; i < 10_000; i++) {
            x = divide(x, one.area());
        }
        for (Shape shape : many) {
            x += shape.area();
        }
        return x;
    }

    static long descend(int depth) {
        return depth == 0 ? heavy(1, 200_000) : descend(depth - 1) + 1;
    }

    static double sines() {
        double sum = 0;
        for (int i = 0; i < 10_000; i++) {
            sum += Math.sin(i * 1e7);
        }
        return sum;
    }

    static void inShortThread() {
        Thread thread = new Thread(() -> kept = heavy(1, 300_000));
        thread.start();
        try {
            thread.join();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static Runnable named(String name) {
        Shape[] shapes = {new Square(3), new Strip(2), new Dot()};
        byte[] bytes = new byte[1 << 20];
        return switch (name) {
            case "lopsided" -> () -> kept = heavy(1, 90_000) + light(1, 10_000);
            case "inlined" -> () -> kept = divideOften(shapes[0], shapes);
            case "deep" -> () -> kept = descend(2000);
            case "sines" -> () -> kept = sines();
            case "native" -> () -> deflate(bytes);
            case "garbage" -> () -> System.gc();
            case "threads" -> Workloads::inShortThread;
            default -> throw new IllegalArgumentException(name);
        };
    }

    static void deflate(byte[] bytes) {
        Deflater deflater = new Deflater();
        deflater.setInput(bytes);
        deflater.finish();
        for (byte[] buffer = new byte[4096]; !deflater.finished(); ) deflater.deflate(buffer);
        deflater.end();
    }

    static void inOwnLoader(String[] args) throws Exception {
        try (URLClassLoader loader = new URLClassLoader(new URL[] {new File(".").toURI().toURL()}, null)) {
            loader.loadClass("Workloads").getMethod("main", String[].class).invoke(null, (Object) args);
        }
    }

    static long cpuMillis() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis();
    }

    public static void main(String[] args) throws Exception {
        if (args[0].equals("dropped-loader")) {
            inOwnLoader(new String[] {"lopsided", args[1]});
            System.gc();
            return;
        }
        Runnable work = named(args[0]);
        for (long end = cpuMillis() + Long.parseLong(args[1]); cpuMillis() < end; ) {
            for (int i = 0; i < 40; i++) {
                work.run();
            }
        }
        System.out.println("done");
    }
}
