package newer;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;

/** Parks many virtual threads, and prints the memory that each takes, with its page tables. */
public final class ParkedThreads {
    private static long kilobytes() throws Exception {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("VmRSS") || line.startsWith("VmPTE"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", ""))).sum();
    }

    public static void main(String[] args) throws Exception {
        int count = Integer.parseInt(args[0]);
        CountDownLatch started = new CountDownLatch(count), released = new CountDownLatch(1);
        long before = kilobytes();
        for (int i = 0; i < count; i++) {
            Thread.startVirtualThread(() -> {
                started.countDown();
                try {
                    released.await();
                } catch (InterruptedException failure) {
                    throw new IllegalStateException(failure);
                }
            });
        }
        started.await();
        System.out.printf("%.1f KB a thread%n", (kilobytes() - before) / (double) count);
    }
}
