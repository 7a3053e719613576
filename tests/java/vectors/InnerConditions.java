package vectors;

import java.util.Arrays;
import support.Check;

/** What an inner loop does only under a condition must stay in it, though its operands are the outer loop's. */
public class InnerConditions {
    static void weigh(double[] to, double[] values, double[] weights, int count) {
        for (int i = 0; i < count; i++) {
            double sum = 0;
            for (int k = 0; k < weights.length; k++) {
                if (weights[k] > 0.5) sum += values[i] * (i >= 90.5 ? 2 : 1);
                sum += weights[k];
            }
            to[i] = sum;
        }
    }

    public static void main(String[] args) {
        double[] to = new double[100], values = new double[100], weights = new double[12];
        Arrays.setAll(values, i -> i * 0.3);
        Check.range("weighted", Check.ROUNDS, round -> {
            // The rounds without a heavy weight keep the test of i from being moved out of the inner loop.
            boolean isLight = round % 8 == 7;
            Arrays.setAll(weights, k -> (round + k) % 5 * (isLight ? 0.1 : 0.2));
            weigh(to, values, weights, isLight || round > Check.ROUNDS - 10 ? 100 : 80);
            return Arrays.hashCode(to);
        });
    }
}
