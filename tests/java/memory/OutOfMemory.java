// flags: -Xmx32m
package memory;

import support.Check;

/** OutOfMemoryError can be caught again and again, and the heap is usable afterwards. */
public class OutOfMemory {
    /** Entries are dropped one by one, so that a stray pointer cannot keep more than its own. */
    static final Object[][] HELD = new Object[4000][];

    static Object fill(int cellSize) {
        try {
            for (int row = 0; row < HELD.length; row++) {
                HELD[row] = new Object[200];
                for (int i = 0; i < 200; i++) {
                    HELD[row][i] = new long[cellSize];
                }
            }
            return "never full";
        } finally {
            for (int row = 0; row < HELD.length; row++) {
                HELD[row] = null;
            }
        }
    }

    public static void main(String[] args) {
        for (int round = 0; round < 2; round++) {
            Check.once("small objects", () -> fill(8));
            Check.once("large objects", () -> fill(100_000));
            Check.once("one array", () -> new byte[64 << 20].length);
            Check.once("size overflows an int", () -> new long[1 << 29].length);
            Check.once("longest array", () -> new byte[Integer.MAX_VALUE].length);
            Check.once("several dimensions", () -> new int[100][1 << 24].length);
            Check.once("usable", () -> new byte[4 << 20].length);
        }
    }
}
