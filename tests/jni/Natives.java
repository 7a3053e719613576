import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;

/** Drives one family of JNI functions in natives.c, and prints what happens. */
public class Natives {
    static {
        System.loadLibrary("natives");
    }

    static double smallestNormal = Double.MIN_NORMAL;

    static void subnormal() {
        System.out.println(Double.doubleToLongBits(smallestNormal / 2));
    }

    public static void main(String[] args) throws Exception {
        Natives.class.getDeclaredMethod(args[0]).invoke(null);
    }

    static void show(String label, Callable<Object> action) {
        String outcome;
        try {
            outcome = Arrays.deepToString(new Object[] {action.call()});
        } catch (Throwable thrown) {
            outcome = "threw " + thrown;
        }
        StringBuilder line = new StringBuilder(label + ": ");
        outcome.chars().forEach(c -> line.append(c >= ' ' && c < 127 ? "" + (char) c : "<" + c + ">"));
        System.out.println(line);
    }

    public static class LibraryUser {
        public static void load(String path) { System.load(path); }
    }

    /** A copy of the library goes with the loader that loaded it. */
    static void unloading() throws Exception {
        Path copy = Files.copy(Path.of(System.getProperty("java.library.path"), "libnatives.so"),
                               Path.of("libcopy.so").toAbsolutePath(),
                               StandardCopyOption.REPLACE_EXISTING);
        Callable<Object> isMapped = () -> Files.readString(Path.of("/proc/self/maps")).contains("libcopy.so");
        byte[] bytes = Files.readAllBytes(Path.of("Natives$LibraryUser.class"));
        Thread user = new Thread(() -> show("mapped", () -> {
            Class<?> type = new ClassLoader() {
                Class<?> define() { return defineClass(null, bytes, 0, bytes.length); }
            }.define();
            type.getMethod("load", String.class).invoke(null, copy.toString());
            return isMapped.call();
        }));
        user.start();
        user.join();
        for (int round = 0; round < 100 && isMapped.call().equals(true); round++) {
            System.gc();
            Thread.sleep(round * 5);
        }
        show("mapped without its loader", isMapped);
    }

    interface Greeter {
        int CONSTANT = 77;

        default String greet() { return "default"; }

        String name();
    }

    abstract static class Base implements Greeter {
        private boolean z;
        private byte b;
        private char c;
        private short s;
        private volatile int i;
        private long j;
        private float f;
        private double d;
        private Object l;
        static boolean sz;
        static byte sb;
        static char sc;
        static short ss;
        static int si;
        static volatile long sj;
        static float sf;
        static double sd;
        static Object sl;

        boolean z(boolean x) { return !x; }
        byte b(byte x) { return (byte) (x - 1); }
        char c(char x) { return (char) (x - 1); }
        short s(short x) { return (short) (x - 1); }
        int i(int x) { return x - 1; }
        long j(long x) { return x - 1; }
        float f(float x) { return x - 1; }
        double d(double x) { return x - 1; }
        static boolean sz(boolean x) { return !x; }
        static byte sb(byte x) { return (byte) -x; }
        static char sc(char x) { return (char) -x; }
        static short ss(short x) { return (short) -x; }
        static int si(int x) { return -x; }
        static long sj(long x) { return -x; }
        static float sf(float x) { return -x; }
        static double sd(double x) { return -x; }

        public String name() { return "base"; }

        public String toString() {
            return Arrays.asList(z, b, c, s, i, j, f, d, l, sz, sb, sc, ss, si, sj, sf, sd, sl).toString();
        }
    }

    static class Derived extends Base {
        String label = "constructed";

        Derived() {}

        Derived(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) {
            label = Arrays.asList(z, b, c, s, i, j, f, d, l).toString();
        }

        int i(int x) { return x + 1000; }

        public String name() { return label; }

        void fail() { throw new IllegalStateException("from Java"); }
    }

    // --- Calls to native code ---

    static native boolean toBoolean(int x);
    static native byte toByte(int x);
    static native char toChar(int x);
    static native short toShort(int x);
    static native float half(float x);
    static native double half(double x);
    native Object self();
    static synchronized native boolean holdsClassLock();
    static native String mixed(byte b, float f, long j, char c, double d, Object l, short s, boolean z, int i);
    static native double many(int a, double b, long c, float d, byte e, double f, int g, double h, short i, double j,
            int k, double l, long m, float n, int o, double p, int q, float r, char s, double t, byte u, Object v);
    static native int absent(int x);
    static native int registered();
    static native int register(int which);
    static native int onLoadRuns();

    static void arguments() {
        show("narrow", () -> new Object[] {toBoolean(2), toBoolean(256), toByte(0x1ff), toChar(-2), toShort(0x18000)});
        show("overloads", () -> new Object[] {half(3f), half(-1e300)});
        Natives natives = new Natives();
        show("receiver", () -> natives.self() == natives);
        show("synchronized", () -> new Object[] {holdsClassLock(), Thread.holdsLock(Natives.class)});
        show("mixed", () -> mixed((byte) -1, 1.5f, Long.MIN_VALUE, '\uffff', 2.25, "x", (short) -2, true, -3));
        show("many", () -> many(1, 2, 3, 4, (byte) -5, 6, 7, 8, (short) -9, 10, 11, 12, 13, 14, 15, 16, 17, 18,
                (char) 19, 20, (byte) -21, "x"));
        show("hot", () -> {
            double sum = 0;
            for (int i = 0; i < 50_000; i++) sum += toByte(i) + half((double) i);
            return sum;
        });
    }

    static void registration() {
        show("absent", () -> absent(1));
        show("JNI_OnLoad", Natives::onLoadRuns);
        for (int step = 0; step < 5; step++) {
            int which = step;
            show("register " + which, () -> register(which));
            show("registered", () -> {
                int sum = 0;
                for (int i = 0; i < 20_000; i++) sum += registered();
                return sum;
            });
        }
    }

    // --- Calls from native code ---

    static native String callPrimitives(Base target);
    static native Object callNamed(Class<?> holder, Object target, String name, boolean isVirtual);
    static native Object[] construct(Class<?> type);
    static native Object allocate(Class<?> type);
    static native void findMember(Class<?> holder, String name, String descriptor, boolean isStatic);

    static void calls() {
        show("primitives", () -> callPrimitives(new Derived()));
        show("virtual", () -> callNamed(Base.class, new Derived(), "name", true));
        show("nonvirtual", () -> callNamed(Base.class, new Derived(), "name", false));
        show("nonvirtual and abstract", () -> {
            try {
                return callNamed(Greeter.class, new Derived(), "name", false);
            } catch (AbstractMethodError expected) {
                return expected.getClass();
            }
        });
        show("interface", () -> callNamed(Greeter.class, new Derived(), "name", true));
        show("default", () -> callNamed(Derived.class, new Derived(), "greet", true));
        show("Object's, by an interface", () -> callNamed(Greeter.class, new Derived(), "toString", true));
        show("null receiver", () -> callNamed(Base.class, null, "name", true));
        show("construct", () -> Arrays.stream(construct(Derived.class)).map(d -> ((Derived) d).label).toArray());
        show("allocate", () -> ((Derived) allocate(Derived.class)).label);
        for (Class<?> type : new Class<?>[] {Base.class, Greeter.class, Class.class, int[].class})
            show("allocate", () -> allocate(type));
        for (String descriptor : new String[] {"()V", "(I)I", "I", "J"})
            for (boolean isStatic : new boolean[] {false, true})
                show("find " + descriptor, () -> { findMember(Derived.class, "i", descriptor, isStatic); return "found"; });
    }

    // --- Fields, classes and reflection ---

    static native String writeAndReadFields(Base target);
    static native Class<?> findClass(String name);
    static native Object[] describeClass(Class<?> type, Class<?> other, Object instance);
    static native Class<?> define(String name, ClassLoader loader, byte[] bytes);
    static native Class<?> defineFromNull(int length);
    static native Member roundTrip(Member member, boolean isField);

    static void fields() {
        Derived target = new Derived();
        show("read", () -> writeAndReadFields(target));
        show("written", () -> target);
    }

    static class Lazy {
        static { System.out.println("Lazy is initialised"); }
    }

    static void classes() throws Exception {
        for (String name : "Natives$Lazy [[I [LNatives; Ljava/lang/Byte; a/Absent java.lang.String".split(" "))
            show("find", () -> findClass(name));
        Class<?>[] types = {Derived.class, Greeter.class, Object.class, int.class, Base[].class, Object[].class};
        for (Class<?> type : types)
            for (Class<?> other : types)
                show(type + ", " + other, () -> Arrays.copyOf(describeClass(type, other, new Derived()), 5));
        show("module", () -> describeClass(String.class, String.class, "")[5]);

        ClassLoader loader = new ClassLoader(null) {};
        try (InputStream file = Natives.class.getResourceAsStream("Natives$Lazy.class")) {
            byte[] bytes = file.readAllBytes();
            show("define", () -> define("Natives$Lazy", loader, bytes).getClassLoader() == loader);
            show("define unnamed", () -> define(null, new ClassLoader(null) {}, bytes));
            show("define misnamed", () -> define("Other", loader, bytes));
            show("define truncated", () -> define(null, loader, Arrays.copyOf(bytes, 20)));
        }
        for (Member member : new Member[] {Base.class.getDeclaredField("j"), Base.class.getDeclaredField("sl"),
                Greeter.class.getMethod("greet"), Derived.class.getDeclaredConstructor()})
            show("reflect " + member, () -> member.equals(roundTrip(member, member instanceof Field)));
    }

    // --- Strings, arrays and buffers ---

    static native Object[] inspectString(String text);
    static native Object[] stringRegions(String text, int start, int count);
    static native Object[] primitiveArrays();
    static native int[] intRegion(int[] array, int start, int count);
    static native void releaseModes(int[] array);
    static native Object[] newObjects(int length, Class<?> type, Object initial);
    static native Object exchange(Object[] array, int index, Object value);
    static native ByteBuffer wrapNativeMemory();
    static native String inspectBuffer(Object buffer);

    static void strings() {
        for (String text : new String[] {"", "plain", "nul\0\u00e9", "\u20ac \ud83d\ude00 \ud800"})
            show("string", () -> inspectString(text));
        for (int[] region : new int[][] {{1, 2}, {4, 0}, {3, 2}, {-1, 1}, {1, -1}, {1, Integer.MAX_VALUE}})
            show("region", () -> stringRegions("a\u20ac\0d", region[0], region[1]));
    }

    static void arrays() {
        show("primitive", Natives::primitiveArrays);
        for (int[] region : new int[][] {{1, 2}, {4, 0}, {5, 0}, {3, 2}, {-1, 1}, {1, -1}, {1, Integer.MAX_VALUE}})
            show("region", () -> intRegion(new int[] {1, 2, 3, 4}, region[0], region[1]));
        show("release", () -> { int[] array = new int[4]; releaseModes(array); return array; });
        show("objects", () -> newObjects(2, CharSequence.class, "x"));
        show("class", () -> newObjects(0, int[].class, null).getClass());
        show("uninitialised elements", () -> newObjects(0, Lazy[].class, null));
        show("negative", () -> newObjects(-1, String.class, null));
        show("exchange", () -> { String[] array = {"old"}; return exchange(array, 0, "new") + array[0]; });
        show("bounds", () -> exchange(new String[1], 1, null));
        show("store", () -> exchange(new String[2], 1, 5));
        show("nested store", () -> exchange(new int[2][], 1, "x"));
    }

    static void buffers() {
        show("native memory", () -> { ByteBuffer buffer = wrapNativeMemory(); return buffer + " " + buffer.get(1); });
        ByteBuffer direct = ByteBuffer.allocateDirect(16).put(0, (byte) 7).put(4, (byte) 9);
        for (Object buffer : new Object[] {direct, direct.slice(4, 4), direct.asIntBuffer(), ByteBuffer.allocate(1), ""})
            show("buffer", () -> inspectBuffer(buffer));
    }

    // --- Exceptions, references and threads ---

    static native void throwIt(Throwable throwable);
    static native void throwNew(Class<?> type, String message);
    static native Object catchFrom(Derived target, boolean describe);
    static native String exerciseReferences();
    static native String onNewThread(String name, ThreadGroup group, boolean isDaemon, Object lock);
    static native String useMonitor(Object lock);
    static native Object whileLocked(Object lock);
    static native int recurse(int depth);
    static native void awaitException(CountDownLatch started, boolean wantsObject);
    static native void watch(Object object);
    static native Object watched();
    static native int destroyVm();
    static native void failWithoutMessage();
    static native void crash();

    static void exceptions() {
        show("throw", () -> { throwIt(new java.io.IOException("checked")); return null; });
        show("throw new", () -> { throwNew(ArithmeticException.class, "caf\u00e9"); return null; });
        show("no message", () -> { throwNew(Error.class, null); return null; });
        show("trace", () -> Arrays.copyOf(((Throwable) catchFrom(new Derived(), false)).getStackTrace(), 2));
        System.setErr(System.out);
        show("described", () -> catchFrom(new Derived() {
            void fail() { throw new RuntimeException("no trace", null, false, false) {}; }
        }, true));
        show("recursion", () -> recurse(50));
        show("endless recursion", () -> recurse(-1));
    }

    @SuppressWarnings("deprecation")
    static void stopping() throws Exception {
        if (Runtime.version().feature() > 17) {
            System.out.println("threads cannot be stopped");
            return;
        }
        for (boolean wantsObject : new boolean[] {false, true}) {
            CountDownLatch started = new CountDownLatch(1);
            Thread thread = new Thread(() -> show("stopped", () -> { awaitException(started, wantsObject); return null; }));
            thread.start();
            started.await();
            while (!thread.getStackTrace()[0].getMethodName().equals("awaitException")) Thread.yield();
            thread.stop();
            thread.join();
        }
    }

    /** The specification gives these an answer, but HotSpot 17 crashes. */
    static void refusals() {
        show("define", () -> defineFromNull(100));
        show("destroy", Natives::destroyVm);
    }

    static void crashInCompiledCode() throws Exception {
        Field instance = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        sun.misc.Unsafe unsafe = (sun.misc.Unsafe) instance.get(null);
        long address = unsafe.allocateMemory(8);
        for (int i = 100_000; i >= 0; i--) unsafe.putLong(address * Integer.signum(i), i);
    }

    static class Finalizable {
        static volatile Boolean wasWatched;

        @SuppressWarnings("deprecation")
        protected void finalize() { wasWatched = watched() == this; }
    }

    static void references() throws Exception {
        show("references", Natives::exerciseReferences);
        Thread maker = new Thread(() -> watch(new Finalizable()));
        maker.start();
        maker.join();
        for (; Finalizable.wasWatched == null; Thread.sleep(2)) System.gc();
        show("a weak reference outlasts finalization", () -> Finalizable.wasWatched);
    }

    static String describeThread() {
        Thread thread = Thread.currentThread();
        return thread.getName() + " " + thread.getThreadGroup().getName() + " " + thread.isDaemon() + " "
            + thread.getContextClassLoader();
    }

    static Object lockedMonitors() {
        long[] self = {Thread.currentThread().getId()};
        var info = java.lang.management.ManagementFactory.getThreadMXBean().getThreadInfo(self, true, false)[0];
        return Arrays.stream(info.getLockedMonitors()).map(each -> each.getClassName() + each.getLockedStackDepth()).toList();
    }

    static void threads() {
        Object lock = new Object();
        show("attached", () -> onNewThread("named", new ThreadGroup("group"), false, lock));
        show("daemon", () -> onNewThread(null, null, true, lock));
        show("empty name", () -> onNewThread("", null, true, lock));
        show("monitor, left by detaching", () -> useMonitor(lock));
        show("monitor, in ThreadInfo", () -> whileLocked(lock));
    }
}
