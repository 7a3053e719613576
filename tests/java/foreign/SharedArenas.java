// java: 21 25
package foreign;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import support.Await;

/** A thread that is reading a segment in a hot loop gets an exception when another closes its arena. */
public class SharedArenas {
    static final int LENGTH = 10_000_000; // large enough for the C library to unmap it

    static int sum(MemorySegment segment) {
        int sum = 0;
        for (int i = 0; i < LENGTH; i++) sum += segment.getAtIndex(JAVA_INT, i);
        return sum;
    }

    /** Java 21 may refuse to close an arena while an access is under way. */
    static boolean tryToClose(Arena arena) {
        try {
            arena.close();
            return true;
        } catch (IllegalStateException inUse) {
            if (Runtime.version().feature() > 21) throw inUse;
            return false;
        }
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
            Await.until(() -> tryToClose(arena));
            reader.join();
        }
    }
}
