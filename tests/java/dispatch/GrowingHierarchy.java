package dispatch;

import support.Check;

/** Call sites compiled for one receiver class meet a second, and then many. */
public class GrowingHierarchy {
    interface Sized {
        int size(int scale);
    }

    static class Shape implements Sized {
        int calls;

        public int size(int scale) {
            calls++;
            return scale + weight();
        }

        int weight() { return 1; }
    }

    static class Inherits extends Shape {}

    static class Heavy extends Shape {
        int weight() { return 1000; }
    }

    static class Doubled extends Shape {
        public int size(int scale) { return 2 * super.size(scale); }
    }

    static class Throws extends Heavy {
        int weight() { throw new IllegalStateException("weightless"); }
    }

    static class Locked extends Doubled {
        public synchronized int size(int scale) { return Thread.holdsLock(this) ? -scale : 0; }
    }

    /** By name, so that nothing loads the class before its turn. */
    static <T> T load(String name) throws ReflectiveOperationException {
        @SuppressWarnings("unchecked")
        T instance = (T) Class.forName("dispatch.GrowingHierarchy$" + name).getDeclaredConstructor().newInstance();
        return instance;
    }

    static long virtualCall(Shape shape, int i) {
        double before = i * 0.5;
        return (long) before + i * 3L * shape.size(i) + (long) before;
    }

    static long interfaceCall(Sized sized, int i) {
        return i - sized.size(i);
    }

    static long insideMonitorAndHandler(Shape shape, int i) {
        long result = i;
        synchronized (shape) {
            try {
                result += virtualCall(shape, i);
            } catch (IllegalStateException e) {
                result = -result;
            }
        }
        return Thread.holdsLock(shape) ? 0 : result;
    }

    static class Only {
        int value() { return 1; }
    }

    static class Newcomer extends Only {
        int value() { return 2; }
    }

    static Only current = new Only();

    static void replaceAt(int i) throws ReflectiveOperationException {
        if (i == 150_000) {
            current = load("Newcomer");
        }
    }

    /** The subclass is loaded below a compiled frame that has assumed there is none. */
    static long loadsWhileRunning() throws ReflectiveOperationException {
        long sum = 0;
        for (int i = 0; i < 200_000; i++) {
            replaceAt(i);
            sum += current.value();
        }
        return sum;
    }

    static class Polled {
        boolean keepGoing() { return true; }
    }

    static class Stopper extends Polled {
        boolean keepGoing() { return false; }
    }

    static volatile Polled polled = new Polled();
    static volatile int spins;

    static String loadsOnAnotherThread() throws Exception {
        Thread spinner = new Thread(() -> {
            while (polled.keepGoing()) {
                spins = Math.min(spins + 1, 1 << 20);
            }
        });
        spinner.start();
        while (spins < 200_000) {
            Thread.sleep(1);
        }
        polled = load("Stopper");
        spinner.join();
        return "stopped";
    }

    public static void main(String[] args) throws Exception {
        String[] names = {"Shape", "Inherits", "Heavy", "Doubled", "Throws", "Locked", "null"};
        Shape[] shapes = new Shape[names.length];
        for (int known = 1; known <= names.length; known++) {
            String name = names[known - 1];
            shapes[known - 1] = name.equals("null") ? null : load(name);
            int count = known;
            Check.range("virtual with " + name, Check.ROUNDS, i -> virtualCall(shapes[i % count], i));
            Check.range("interface with " + name, Check.ROUNDS, i -> interfaceCall(shapes[i % count], i));
            Check.range("guarded with " + name, Check.ROUNDS, i -> insideMonitorAndHandler(shapes[i % count], i));
            Check.print("calls", shapes[0].calls + " " + shapes[known / 2].calls);
        }
        Check.once("loads while running", GrowingHierarchy::loadsWhileRunning);
        Check.once("loads on another thread", GrowingHierarchy::loadsOnAnotherThread);
    }
}
