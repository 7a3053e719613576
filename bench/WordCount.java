import harness.Benchmark;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;

/** Strings as hash keys: splitting a text, counting its words and ranking them. */
public final class WordCount extends Benchmark {
    private final List<String> lines = new ArrayList<>();

    WordCount() {
        super("WordCount", -574410182L);
        Random random = new Random(7);
        for (int i = 0; i < 4000; i++) {
            StringBuilder line = new StringBuilder("The");
            for (int j = 0; j < 10; j++) {
                // Nested draws make a few words common and many rare.
                int rank = random.nextInt(1 + random.nextInt(1 + random.nextInt(3000)));
                line.append(' ').append(Integer.toString(rank * 7919, Character.MAX_RADIX));
            }
            lines.add(line.toString());
        }
    }

    @Override
    protected long iterate() {
        Map<String, Integer> counts = new HashMap<>();
        for (String line : lines) {
            for (String word : line.toLowerCase(Locale.ROOT).split(" ")) {
                counts.merge(word, 1, Integer::sum);
            }
        }
        List<Map.Entry<String, Integer>> ranking = new ArrayList<>(counts.entrySet());
        ranking.sort(Map.Entry.<String, Integer>comparingByValue(Comparator.reverseOrder())
                .thenComparing(Map.Entry.comparingByKey()));
        return ranking.hashCode();
    }

    public static void main(String[] args) throws Exception {
        new WordCount().run(args);
    }
}
