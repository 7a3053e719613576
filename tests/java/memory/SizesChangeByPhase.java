// flags: -Xmx64m
package memory;

import java.util.ArrayList;
import java.util.List;
import support.Check;

/** Each phase fills half the heap with one size and keeps a few, scattered. They must not hold the rest of it. */
public class SizesChangeByPhase {
    static final int PHASE_BYTES = 30 << 20;
    static final int HEADER_BYTES = 16;

    record Survivor(int[] array, int number, int hash) {
        boolean isIntact() {
            return array[0] == number && array[array.length - 1] == number && (hash == 0 || array.hashCode() == hash);
        }
    }

    static final List<Survivor> survivors = new ArrayList<>();

    /** One survives in every 4 KB, or in every thirty if they are larger. Half of those have an identity hash. */
    static int phase(int size) {
        int[][] batch = new int[PHASE_BYTES / (size + 8)][];
        for (int i = 0; i < batch.length; i++) batch[i] = new int[(size - HEADER_BYTES) / Integer.BYTES];
        System.gc();
        for (int i = 0; i < batch.length; i += Math.max(4096 / size, 30)) {
            int[] array = batch[i];
            array[0] = array[array.length - 1] = i;
            survivors.add(new Survivor(array, i, survivors.size() % 2 == 0 ? array.hashCode() : 0));
        }
        return survivors.size();
    }

    public static void main(String[] args) {
        for (int size : new int[] {48, 64, 96, 128, 400, 1000, 5000, 40_000, 80}) {
            Check.once("after " + size + " B", () -> phase(size));
        }
        Check.once("one large array", () -> new byte[25 << 20].length);
        Check.print("intact", survivors.stream().filter(Survivor::isIntact).count());
    }
}
