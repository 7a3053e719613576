import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.SoftReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import sun.misc.Unsafe;

/** Uses the heap in the way that its argument names, and prints a figure or two. */
public class Heap {
    private record Link(Link next, Object item) {}

    private static Link kept;
    private static volatile Object sink;

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "width" -> describeReferences();
            case "leak" -> leakSlowly();
            case "fill" -> fill(Integer.parseInt(args[1]));
            case "strings" -> buildStrings();
            case "soft" -> leaveSoftReferenceIdle();
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    /** The option, Unsafe's scale, and what an element of an array really takes. */
    private static void describeReferences() {
        int rows = 8000, length = 1000;
        long before = bytesAlive();
        sink = new Object[rows][length];
        long measured = Math.round((double) (bytesAlive() - before) / rows / length / 4) * 4;
        HotSpotDiagnosticMXBean bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        System.out.println(bean.getVMOption("UseCompressedOops").getValue() + " " + Unsafe.ARRAY_OBJECT_INDEX_SCALE
                + " " + measured);
    }

    private static long bytesAlive() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    /** Every collection frees a little less than the last. Prints the seconds of processor time until the error. */
    private static void leakSlowly() {
        try {
            while (true) {
                for (int i = 0; i < 300; i++) {
                    sink = new long[14];
                }
                kept = new Link(kept, new Link(null, new Link(null, new long[8])));
            }
        } catch (OutOfMemoryError e) {
            kept = null;
        }
        OperatingSystemMXBean system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        System.out.println(system.getProcessCpuTime() / 1_000_000_000);
    }

    private static void fill(int size) throws IOException {
        try {
            while (true) {
                byte[] array = new byte[size];
                Arrays.fill(array, (byte) 1);
                kept = new Link(kept, array);
            }
        } catch (OutOfMemoryError e) {
            kept = null;
        }
        printPeakMegabytes();
    }

    /** Each builder doubles many times, and each string is longer than the last, so no hole fits it. */
    private static void buildStrings() throws IOException {
        String piece = "0123456789".repeat(50);
        for (int length = 30_000_000; length < 45_000_000; length += 750_000) {
            StringBuilder builder = new StringBuilder();
            while (builder.length() < length) {
                builder.append(piece);
            }
            kept = new Link(kept, new byte[builder.toString().length() / 1000]);
        }
        printPeakMegabytes();
    }

    private static void printPeakMegabytes() throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
            if (line.startsWith("VmHWM")) {
                System.out.println(Long.parseLong(line.replaceAll("\\D", "")) >> 10);
            }
        }
    }

    private static void leaveSoftReferenceIdle() throws InterruptedException {
        SoftReference<Object> soft = new SoftReference<>(new Object());
        for (int round = 0; round < 3; round++) {
            Thread.sleep(50);
            System.gc();
        }
        System.out.println(soft.refersTo(null) ? "cleared" : "kept");
    }
}
