package linking;

import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import support.Check;

/**
 * Changes one byte of a class file at a time. Whether the class still loads and verifies must not depend on the VM.
 * The arguments are a seed and a count, for longer runs.
 */
public class DamagedClasses {
    /** It has no static initialiser, so initialising it only links it. */
    static class Specimen extends Random implements Supplier<Object> {
        static final long BIG = 1L << 40;
        static final String TEXT = "t\u00e9xt";
        private double[][] grid = new double[2][3];

        Specimen(int seed) {
            super(seed > 0 ? seed : -seed);
        }

        @Override
        public synchronized Object get() {
            try {
                return new StringBuilder(grid.length > 1 ? TEXT : null).append(grid[0][1]++);
            } catch (IllegalStateException | ArithmeticException e) {
                return (Supplier<Class<?>>) () -> e instanceof Runnable ? Map.class : int[].class;
            } finally {
                grid = null;
            }
        }

        static <T> long sum(List<T> items, byte[] bytes, float scale) throws Exception {
            long total = BIG;
            for (int i = 0; i < bytes.length; i += 300) {
                switch (bytes[i]) {
                    case 1, 2, 3 -> total += items.size() * scale;
                    default -> total <<= i;
                }
                switch (i) {
                    case 10, 1000 -> bytes[i] ^= new Specimen(i).next(3);
                    default -> total = ("" + total).length();
                }
            }
            return total;
        }
    }

    record Pair<T>(T first, long second) {}

    sealed interface Shape permits Circle {
        default int corners(Object... rest) {
            return rest.length;
        }
    }

    static final class Circle implements Shape {}

    static class Loader extends ClassLoader {
        String outcome(byte[] bytes) throws ClassNotFoundException {
            Class<?> defined;
            try {
                defined = defineClass(null, bytes, 0, bytes.length);
            } catch (LinkageError | SecurityException e) {
                return e.getClass().getName();
            }
            try {
                Class.forName(defined.getName(), true, this);
                return "accepted";
            } catch (LinkageError e) {
                return "not linked";  // one changed opcode makes several faults, and any may be reported
            }
        }
    }

    static void damage(Class<?> specimen, Random random, int count) throws Exception {
        byte[] sound;
        try (InputStream in = specimen.getResourceAsStream("/" + specimen.getName().replace('.', '/') + ".class")) {
            sound = in.readAllBytes();
        }
        Check.print(specimen.getName(), new Loader().outcome(sound));
        for (int i = 0; i < count; i++) {
            byte[] bytes = sound.clone();
            int at = random.nextInt(bytes.length);
            bytes[at] += random.nextBoolean() ? random.nextInt(256) : random.nextInt(5) - 2;
            Check.print(at + " = " + (bytes[at] & 0xff), new Loader().outcome(bytes));
        }
    }

    public static void main(String[] args) throws Exception {
        Random random = new Random(args.length > 0 ? Long.parseLong(args[0]) : 1);
        int count = args.length > 1 ? Integer.parseInt(args[1]) : 2000;
        damage(Specimen.class, random, count);
        damage(Pair.class, random, count / 4);
        damage(Shape.class, random, count / 8);
    }
}
