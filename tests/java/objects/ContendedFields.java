package objects;

import java.util.concurrent.ForkJoinPool;
import support.Raw;

/** What the class library marks as contended shares no cache line with other fields or with the object before it. */
public class ContendedFields {
    static final int LINE = 64;

    static long offset(Class<?> holder, String field) throws Exception {
        return Raw.UNSAFE.objectFieldOffset(holder.getDeclaredField(field));
    }

    public static void main(String[] args) throws Exception {
        System.out.println(offset(Class.forName("java.util.concurrent.atomic.Striped64$Cell"), "value") >= LINE);
        System.out.println(Math.abs(offset(ForkJoinPool.class, "ctl") - offset(ForkJoinPool.class, "queues")) >= LINE);
        System.out.println(offset(java.util.concurrent.atomic.AtomicLong.class, "value") >= LINE);
    }
}
