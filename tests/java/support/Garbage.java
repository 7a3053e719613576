package support;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Allocates what nothing keeps: that brings collections about, and overwrites what they have freed or moved. */
public final class Garbage {
    private static volatile Object sink;

    private Garbage() {}

    /** Arrays of many small sizes, with and without references. */
    public static void kilobytes(int count) {
        for (int i = 0; i < count; i++) {
            sink = new long[] {-1};
            sink = new Object[i & 15];
            sink = new int[i & 31];
            sink = new byte[864];
        }
        sink = null;
    }

    public static void collectAndOverwrite() {
        System.gc();
        kilobytes(256);
    }

    /** Allocates until that has caused two collections, so that what the first left behind is overwritten. */
    public static void throughTwoCollections() {
        for (long before = collections(); collections() < before + 2; ) kilobytes(256);
    }

    private static long collections() {
        long count = 0;
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) count += bean.getCollectionCount();
        return count;
    }

    /** Allocates until the condition holds, without System.gc(). Gives up after two gigabytes. */
    public static boolean until(BooleanSupplier condition) {
        for (int megabytes = 0; megabytes < 2048; megabytes++) {
            if (condition.getAsBoolean()) return true;
            kilobytes(1024);
            LockSupport.parkNanos(500_000); // the condition may wait for another thread
        }
        return false;
    }
}
