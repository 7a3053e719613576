package growth;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** So many threads allocate and compute as ordinary code does: they make strings, count them and sort them. */
public final class SharedMaps {
    private static long countAndSort(int seed) {
        Map<String, Integer> counts = new HashMap<>();
        for (int i = 0; i < 200; i++) {
            seed = seed * 1103515245 + 12345;
            counts.merge("word" + (seed >>> 25), 1, Integer::sum);
        }
        List<String> words = new ArrayList<>(counts.keySet());
        words.sort(null);
        return words.hashCode();
    }

    public static void main(String[] args) throws InterruptedException {
        SharedWork.time(10_000, SharedMaps::countAndSort, Integer.parseInt(args[0]));
    }
}
