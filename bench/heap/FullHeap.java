package heap;

import java.util.Arrays;

/** Fills the heap to its limit with small, then middling, then large arrays. Give it a small -Xmx. */
public final class FullHeap {
    private record Link(Link next, byte[] payload) {}

    private static Link kept;

    public static void main(String[] args) {
        for (int size : new int[] {40, 5000, 3_000_000}) {
            long bytes = 0;
            try {
                while (true) {
                    kept = new Link(kept, new byte[size]);
                    Arrays.fill(kept.payload, (byte) 1);
                    bytes += size;
                }
            } catch (OutOfMemoryError e) {
                kept = null;
            }
            System.out.println("full with " + (bytes >> 20) + " MB in arrays of " + size + " B");
        }
    }
}
