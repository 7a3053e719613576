// java: 21 25
package foreign;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A thread that is reading a segment in a hot loop gets an exception when another closes its arena. */
public class SharedArenas {
    static final int LENGTH = 10_000_000; // large enough for the C library to unmap it

    static int sum(MemorySegment segment) {
        int sum = 0;
        for (int i = 0; i < LENGTH; i++) sum += segment.getAtIndex(JAVA_INT, i);
        return sum;
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 8; round++) {
            Arena arena = Arena.ofShared();
            MemorySegment segment = arena.allocate(4L * LENGTH);
            Thread reader = (round % 2 == 0 ? Thread.ofPlatform() : Thread.ofVirtual()).start(() -> {
                try {
                    while (sum(segment) == 0) continue;
                } catch (IllegalStateException closed) {
                    System.out.println(closed.getMessage());
                }
            });
            Thread.sleep(60);
            arena.close();
            reader.join();
        }
    }
}
