import harness.Benchmark;
import java.util.Random;

/** Floating-point loops over two-dimensional arrays: a product, then a diffusion stencil. */
public final class Matrices extends Benchmark {
    private final double[][] left = randomMatrix(128, 1);
    private final double[][] right = randomMatrix(128, 2);

    Matrices() {
        super("Matrices", 4692168136076223846L);
    }

    private static double[][] randomMatrix(int size, long seed) {
        Random random = new Random(seed);
        double[][] matrix = new double[size][size];
        for (double[] row : matrix) {
            for (int j = 0; j < size; j++) {
                row[j] = random.nextDouble();
            }
        }
        return matrix;
    }

    private static double[][] multiply(double[][] a, double[][] b) {
        int n = a.length;
        double[][] product = new double[n][n];
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
                double sum = 0;
                for (int k = 0; k < n; k++) {
                    sum += a[i][k] * b[k][j];
                }
                product[i][j] = sum;
            }
        }
        return product;
    }

    private static void diffuse(double[][] from, double[][] to) {
        for (int i = 1; i < from.length - 1; i++) {
            for (int j = 1; j < from[i].length - 1; j++) {
                to[i][j] = (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]) * 0.25;
            }
        }
    }

    @Override
    protected long iterate() {
        double[][] grid = multiply(left, right);
        double[][] scratch = new double[grid.length][grid.length];
        for (int step = 0; step < 25; step++) {
            diffuse(grid, scratch);
            diffuse(scratch, grid);
        }
        double total = 0;
        for (double[] row : grid) {
            for (double cell : row) {
                total += cell;
            }
        }
        return Double.doubleToLongBits(total);
    }

    public static void main(String[] args) throws Exception {
        new Matrices().run(args);
    }
}
