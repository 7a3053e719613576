import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.*;
import java.util.concurrent.locks.ReentrantLock;

/** A program for tools to attach to. It says its process's number, and ends with its input. */
public class Patient {
    record Item(int number, long[] square, String label, Item previous) {}

    static Item last;
    static final double RATIO = Math.sqrt(2);
    static final byte[] LARGE = new byte[3 << 20];

    public static void main(String[] arguments) throws Exception {
        for (int i = 0; i < 1000; i++) last = new Item(i, new long[] {(long) i * i}, "item " + i, last);
        for (int i = 0; i < 500; i++) new Item(-1, null, null, null);
        LARGE[LARGE.length - 1] = 7;
        Patient inLocal = new Patient();
        new ReentrantLock().lock();
        if (arguments.length == 2) {
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(arguments[1], true);
        } else if (arguments.length == 1 && arguments[0].equals("fill")) {
            for (List<long[]> all = new ArrayList<>(); ; ) all.add(new long[10_000]);
        } else {
            System.out.println(ProcessHandle.current().pid());
            System.in.read();
        }
        inLocal.hashCode();
    }
}
