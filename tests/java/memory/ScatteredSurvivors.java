// flags: -Xmx256m
// prints with -Xint: intact: 61 small, 61 large
// prints with -Xjit: intact: 61 small, 61 large
package memory;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Each of a series of ever longer arrays leaves a survivor beside it, until these lie all over the heap's
 * addresses. They have to make way, and keep their contents, their identity and the references to them.
 * G1 may run out of memory here, since it does not move large arrays.
 */
public class ScatteredSurvivors {
    static final int FIRST_MEGABYTES = 20;
    static final int LAST_MEGABYTES = 80;

    record Survivor(Object[] array, int hash, WeakReference<Object> weak) {
        static Survivor of(int length, Object last) {
            Object[] array = new Object[length];
            array[0] = array;
            array[length - 1] = last;
            return new Survivor(array, array.hashCode(), new WeakReference<>(array));
        }

        boolean isIntact(Object last) {
            return array[0] == array && last.equals(array[array.length - 1]) && array.hashCode() == hash
                    && weak.refersTo(array);
        }
    }

    static int countIntact(int length) {
        List<Survivor> survivors = new ArrayList<>();
        byte[] growing = {};
        for (int megabytes = FIRST_MEGABYTES; megabytes <= LAST_MEGABYTES; megabytes++) {
            growing = Arrays.copyOf(growing, megabytes << 20);
            survivors.add(Survivor.of(length, "number " + survivors.size()));
        }
        int intact = 0;
        for (int i = 0; i < survivors.size(); i++) intact += survivors.get(i).isIntact("number " + i) ? 1 : 0;
        return intact;
    }

    public static void main(String[] args) {
        System.out.println("intact: " + countIntact(5000) + " small, " + countIntact(60_000) + " large");
    }
}
