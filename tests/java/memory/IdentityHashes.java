// flags: -Xmx32m
package memory;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import support.Await;
import support.Check;
import support.Garbage;

/** An identity hash lasts as long as its object, disturbs nothing in it, and does not come back with its address. */
public class IdentityHashes {
    static final int COUNT = 3000;

    static final class Small implements Cloneable {
        int value;

        @Override
        public Small clone() {
            try {
                return (Small) super.clone();
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }
    }

    /** Objects that fill their cells and objects that do not, with every byte set. */
    static Object make(int number) {
        if (number % 4 == 0) return new Object();
        if (number % 4 == 1) return new long[] {-1, -1};
        byte[] array = new byte[number % 1000 == 2 ? 300_000 : number % 67];
        Arrays.fill(array, (byte) -1);
        return array;
    }

    static Object[] many(IntFunction<Object> maker) {
        return IntStream.range(0, COUNT).mapToObj(maker).toArray();
    }

    static int[] hashes(Object[] objects) {
        return Arrays.stream(objects).mapToInt(System::identityHashCode).toArray();
    }

    static void lockAll(Object[] objects, int[] seen) throws InterruptedException {
        for (int i = 0; i < objects.length; i++) {
            synchronized (objects[i]) {
                if (i % 300 == 0) objects[i].wait(1);
                synchronized (objects[i]) {
                    seen[i] = objects[i].hashCode();
                }
                if (i % 1000 == 1) Garbage.throughTwoCollections();
            }
        }
    }

    static void lasting(String label, Object[] objects, int[] first) throws InterruptedException {
        Garbage.throughTwoCollections();
        boolean afterGarbage = Arrays.equals(first, hashes(objects));
        int[] whileLocked = new int[COUNT];
        lockAll(objects, whileLocked);
        System.gc();
        boolean isIntact = IntStream.range(0, COUNT)
                .allMatch(i -> i % 4 == 0 || Arrays.deepEquals(new Object[] {objects[i]}, new Object[] {make(i)}));
        Check.print(label, List.of(afterGarbage, Arrays.equals(first, whileLocked), Arrays.equals(first, hashes(objects)), isIntact));
    }

    static void racing() throws Exception {
        Object[] objects = many(IdentityHashes::make);
        CyclicBarrier start = new CyclicBarrier(2);
        int[] whileLocked = new int[COUNT];
        Thread locker = Await.daemon("locker", () -> {
            start.await();
            lockAll(objects, whileLocked);
        });
        start.await();
        int[] seen = hashes(objects);
        locker.join();
        Check.print("two threads agree", Arrays.equals(seen, whileLocked));
    }

    /** By chance, a few of some thousand may be equal. */
    static boolean areDistinct(IntStream hashes, int count) {
        return hashes.distinct().count() > count * 0.98;
    }

    static void clones() {
        Small original = new Small();
        int[] array = {7};
        int[] before = hashes(new Object[] {original, array});
        Object[] objects = many(i -> original.clone()), arrays = many(i -> array.clone());
        Check.print("clones have their own", areDistinct(Arrays.stream(hashes(objects)), COUNT)
                && areDistinct(Arrays.stream(hashes(arrays)), COUNT));
        Garbage.throughTwoCollections();
        Check.print("clones of moved objects too", areDistinct(Arrays.stream(hashes(many(i -> original.clone()))), COUNT));
        Check.print("originals keep theirs", Arrays.equals(before, hashes(new Object[] {original, array})));
    }

    public static void main(String[] args) throws Exception {
        Object[] objects = many(IdentityHashes::make);
        lasting("taken when new", objects, hashes(objects));
        objects = many(IdentityHashes::make);
        System.gc();
        lasting("taken when old", objects, hashes(objects));
        objects = many(IdentityHashes::make);
        int[] whileLocked = new int[COUNT];
        lockAll(objects, whileLocked);
        lasting("taken when locked", objects, whileLocked);
        racing();
        clones();
        for (int size : new int[] {2000, 60_000, 1 << 20}) {
            int count = Math.min(50_000, (300 << 20) / size);
            Check.print("of dead arrays of " + size + " B",
                    areDistinct(IntStream.range(0, count).map(i -> new byte[size].hashCode()), count));
        }
    }
}
