import harness.Benchmark;
import java.util.Random;

/** Table-filling loops: edit distance, a knapsack and a prime sieve. */
public final class DynamicProgramming extends Benchmark {
    private final Random random = new Random(5);
    private final String first = randomGenes(700);
    private final String second = randomGenes(700);
    private final int[] weights = random.ints(100, 1, 300).toArray();
    private final int[] prices = random.ints(100, 1, 1000).toArray();

    DynamicProgramming() {
        super("DynamicProgramming", 353037367033860L);
    }

    private String randomGenes(int length) {
        StringBuilder genes = new StringBuilder();
        for (int i = 0; i < length; i++) {
            genes.append("ACGT".charAt(random.nextInt(4)));
        }
        return genes.toString();
    }

    private static int editDistance(String a, String b) {
        int[] previous = new int[b.length() + 1];
        int[] current = new int[b.length() + 1];
        for (int j = 0; j <= b.length(); j++) {
            previous[j] = j;
        }
        for (int i = 1; i <= a.length(); i++) {
            current[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int substitution = previous[j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                current[j] = Math.min(substitution, Math.min(previous[j], current[j - 1]) + 1);
            }
            int[] finished = current;
            current = previous;
            previous = finished;
        }
        return previous[b.length()];
    }

    private int knapsack(int capacity) {
        int[] best = new int[capacity + 1];
        for (int item = 0; item < weights.length; item++) {
            for (int room = capacity; room >= weights[item]; room--) {
                best[room] = Math.max(best[room], best[room - weights[item]] + prices[item]);
            }
        }
        return best[capacity];
    }

    private static int countPrimes(int limit) {
        boolean[] composite = new boolean[limit];
        int count = 0;
        for (int n = 2; n < limit; n++) {
            if (!composite[n]) {
                count++;
                for (int multiple = 2 * n; multiple < limit; multiple += n) {
                    composite[multiple] = true;
                }
            }
        }
        return count;
    }

    @Override
    protected long iterate() {
        return editDistance(first, second) * 1_000_000_000_000L + knapsack(6000) * 1_000_000L + countPrimes(400_000);
    }

    public static void main(String[] args) throws Exception {
        new DynamicProgramming().run(args);
    }
}
