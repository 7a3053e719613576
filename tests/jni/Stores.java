import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;

/** New objects that native code has stored or holds survive the collections that garbage brings about. */
public class Stores {
    static {
        System.loadLibrary("stores");
    }

    static final int COUNT = 100;
    static final int LARGE = 100_000;
    static Object shared;
    static volatile Object sink;
    Object field;

    static native void setField(Stores holder, Object value);
    static native void setStatic(Object value);
    static native void setElement(Object[] array, int index, Object value);
    static native Object[] filledWith(int length, Object value);
    static native long newGlobal(Object value, boolean isWeak);
    static native Object ofGlobal(long reference);
    static native int[] keptInALocal(int number);

    public static void main(String[] args) throws Exception {
        Stores.class.getDeclaredMethod(args[0]).invoke(null);
    }

    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
    }

    /** The garbage between two collections overwrites what the first has freed or moved. */
    static void makeGarbage() {
        for (long before = collections(); collections() < before + 2; ) {
            for (int i = 0; i < 10_000; i++) sink = new int[i % 64];
        }
    }

    /** Two threads store at once, after all that exists has become old. */
    static void check(String label, int count, ObjIntConsumer<Object> store, IntFunction<Object> load) throws Exception {
        System.gc();
        AtomicInteger next = new AtomicInteger();
        Thread[] threads = new Thread[2];
        Arrays.setAll(threads, unused -> new Thread(() -> {
            for (int i; (i = next.getAndIncrement()) < count; ) store.accept(new int[] {i + 1000}, i);
        }));
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        makeGarbage();
        int intact = 0;
        for (int i = 0; i < count; i++) intact += load.apply(i) instanceof int[] array && array[0] == i + 1000 ? 1 : 0;
        System.out.println(label + ": " + intact + " of " + count);
    }

    static void oldToYoung() throws Exception {
        Stores[] holders = new Stores[COUNT];
        Arrays.setAll(holders, unused -> new Stores());
        check("fields", COUNT, (value, i) -> setField(holders[i], value), i -> holders[i].field);
        check("a static", 1, (value, i) -> setStatic(value), i -> shared);
        Object[][] small = new Object[COUNT][3];
        check("small arrays", COUNT, (value, i) -> setElement(small[i], 2, value), i -> small[i][2]);
        Object[] large = new Object[LARGE];
        check("a large array", COUNT, (value, i) -> setElement(large, i * 1000, value), i -> large[i * 1000]);
        check("a new large array", 3, (value, i) -> small[i] = filledWith(LARGE, value), i -> small[i][LARGE - 1]);
    }

    static void handlesOfYoungObjects() throws Exception {
        long[] handles = new long[COUNT];
        check("global", COUNT, (value, i) -> handles[i] = newGlobal(value, false), i -> ofGlobal(handles[i]));
        Object[] strong = new Object[COUNT];
        check("weak and held", COUNT, (value, i) -> handles[i] = newGlobal(strong[i] = value, true),
                i -> ofGlobal(handles[i]) == strong[i] ? strong[i] : null);
        check("weak alone", COUNT, (value, i) -> handles[i] = newGlobal(value, true), i -> {
            if (i == 0) System.gc();
            return ofGlobal(handles[i]);
        });
        System.out.println("local: " + Arrays.toString(keptInALocal(7)));
    }
}
