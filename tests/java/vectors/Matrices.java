package vectors;

import java.lang.reflect.Array;
import java.util.Arrays;
import support.Check;
import support.Elements;
import support.Elements.Contents;

/** Nests of loops over rows, whose outer iterations may run side by side only while the rows are whole and apart. */
public class Matrices {
    static final int ROWS = 5;
    static final int WIDEST = 70;

    /** The first matrix is tall by deep, and the others are at least as large, and wide. */
    interface Nest<R> {
        void run(R[] a, R[] b, R[] c, int tall, int deep, int wide);
    }

    enum Flaw {
        NONE, EDGES, ZEROS, OUTPUT_IS_INPUT, ROW_IS_SHARED, ROWS_ARE_ONE, SHORT_ROW, NULL_ROW, FEW_ROWS,
    }

    static <R> void check(String name, Elements<R> elements, Nest<R> nest) {
        StringBuilder line = new StringBuilder();
        for (Flaw flaw : Flaw.values()) {
            long digest = 0;
            for (int n = 0; n < (flaw == Flaw.NONE ? WIDEST : 12); n++) {
                digest = Check.mix(digest, run(elements, nest, flaw, n));
            }
            line.append(flaw).append(' ').append(Integer.toHexString(Long.hashCode(digest))).append(' ');
        }
        Check.print(name, line.toString().trim());
    }

    /** Each of the three sizes in turn is the large one. */
    static <R> long run(Elements<R> elements, Nest<R> nest, Flaw flaw, int n) {
        int large = flaw == Flaw.NONE ? WIDEST - 1 - n : 20 + n;
        int tall = n % 4 == 1 ? large : ROWS;
        int deep = n % 4 == 3 ? large : ROWS + n % 3;
        int wide = n % 4 == 1 ? ROWS : n % 4 == 3 ? 17 : large;
        Contents contents = flaw == Flaw.EDGES ? Contents.FEW_EDGES : flaw == Flaw.ZEROS ? Contents.EXTREMES
                : Contents.RANDOM;
        int side = Math.max(tall, Math.max(deep, wide));
        int rows = Math.max(tall, deep);
        R[] a = matrix(elements, contents, 0, rows, side);
        R[] b = matrix(elements, contents, 1, rows, side);
        R[] c = matrix(elements, contents, 2, rows, side);
        R[] victim = n % 3 == 0 ? a : n % 3 == 1 ? b : c;
        int row = n % ROWS;
        switch (flaw) {
            case OUTPUT_IS_INPUT -> c = victim;
            case ROW_IS_SHARED -> c[row] = victim[(row + n / 3) % ROWS];
            case ROWS_ARE_ONE -> Arrays.fill(victim, c[0]);
            case SHORT_ROW -> victim[row] = elements.make(contents, 3, n % 2 == 0 ? side - 1 : n);
            case NULL_ROW -> victim[row] = null;
            case FEW_ROWS -> {
                if (victim == a) a = Arrays.copyOf(a, rows - 1);
                else if (victim == b) b = Arrays.copyOf(b, rows - 1);
                else c = Arrays.copyOf(c, rows - 1);
            }
            default -> { }
        }
        long digest = 0;
        try {
            nest.run(a, b, c, tall, deep, wide);
        } catch (NullPointerException e) {
            digest = 1;
        } catch (ArrayIndexOutOfBoundsException e) {
            digest = e.getMessage().hashCode();
        }
        for (R written : c) digest = Check.mix(digest, Elements.digest(written));
        return digest;
    }

    @SuppressWarnings("unchecked")
    static <R> R[] matrix(Elements<R> elements, Contents contents, int number, int rows, int columns) {
        R[] matrix = (R[]) Array.newInstance(elements.type().arrayType(), rows);
        for (int i = 0; i < rows; i++) matrix[i] = elements.make(contents, number * 13 + i % 13, columns);
        return matrix;
    }

    static void products() {
        check("product", Elements.DOUBLES, (a, b, c, tall, deep, wide) -> {
            for (int i = 0; i < tall; i++) {
                for (int j = 0; j < wide; j++) {
                    double sum = 0;
                    for (int k = 0; k < deep; k++) sum += a[i][k] * b[k][j];
                    c[i][j] = sum;
                }
            }
        });
        check("product summed in place", Elements.FLOATS, (a, b, c, tall, deep, wide) -> {
            for (int i = 0; i < tall; i++) {
                for (int j = 0; j < wide; j++) {
                    for (int k = 0; k < deep; k++) c[i][j] += a[i][k] * b[k][j];
                }
            }
        });
        check("product of ints", Elements.INTS, (a, b, c, tall, deep, wide) -> {
            for (int i = 0; i < tall; i++) {
                int[] left = a[i];
                int[] result = c[i];
                for (int j = 0; j < wide; j++) {
                    int sum = result[j];
                    for (int k = 0; k < deep; k++) sum += left[k] * b[k][j];
                    result[j] = sum;
                }
            }
        });
        check("product by rows", Elements.DOUBLES, (a, b, c, tall, deep, wide) -> {
            for (int i = 0; i < tall; i++) {
                for (int k = 0; k < deep; k++) {
                    for (int j = 0; j < wide; j++) c[i][j] += a[i][k] * b[k][j];
                }
            }
        });
        check("product with the transpose", Elements.DOUBLES, (a, b, c, tall, deep, wide) -> {
            for (int i = 0; i < deep; i++) {
                for (int j = 0; j < tall; j++) {
                    double sum = 0;
                    for (int k = 0; k < wide; k++) sum += a[i][k] * b[j][k];
                    c[i][j] = sum;
                }
            }
        });
        check("matrix times vector", Elements.FLOATS, (a, b, c, tall, deep, wide) -> {
            float[] x = b[1];
            float[] y = c[1];
            for (int i = 0; i < tall; i++) {
                float sum = -0f;
                for (int j = 0; j < wide; j++) sum += a[i][j] * x[j];
                y[i] = Math.max(sum, 0);
            }
        });
        check("column sums", Elements.DOUBLES, (a, b, c, tall, deep, wide) -> {
            for (int j = 0; j < wide; j++) {
                double sum = 0;
                for (double[] row : a) sum += row[j];
                c[0][j] = sum / a.length;
            }
        });
        check("inner loop that tests at its end", Elements.DOUBLES, (a, b, c, tall, deep, wide) -> {
            for (int j = 0; j < wide; j++) {
                double sum = 0;
                int k = 0;
                do {
                    if (b[k][j] < 0) sum -= a[0][k];
                    else if (b[k][j] > 1) sum += a[1][k];
                    else break;
                } while (++k < deep);
                c[0][j] = sum;
            }
        });
        check("convolution", Elements.FLOATS, (a, b, c, tall, deep, wide) -> {
            float[] signal = a[2];
            float[] taps = b[2];
            float[] filtered = c[2];
            for (int i = 0; i + deep <= wide; i++) {
                float sum = 0;
                for (int k = 0; k < deep; k++) sum += signal[i + k] * taps[k];
                filtered[i] = sum;
            }
        });
        check("triangle", Elements.DOUBLES, (a, b, c, tall, deep, wide) -> {
            for (int i = 0; i < tall; i++) {
                double sum = b[0][i];
                for (int j = 0; j < i; j++) sum -= a[i][j] * c[0][j];
                c[0][i] = sum / 1e6;
            }
        });
    }

    static void rows() {
        check("sum of matrices", Elements.LONGS, (a, b, c, tall, deep, wide) -> {
            for (int i = 0; i < tall; i++) {
                for (int j = 0; j < a[i].length; j++) c[i][j] = a[i][j] + b[i][j];
            }
        });
        check("stencil", Elements.FLOATS, (a, b, c, tall, deep, wide) -> {
            for (int i = 1; i < tall - 1; i++) {
                for (int j = 1; j < wide - 1; j++) {
                    c[i][j] = (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]) / 4;
                }
            }
        });
        check("row from the one above", Elements.SHORTS, (a, b, c, tall, deep, wide) -> {
            for (int i = 1; i < tall; i++) {
                for (int j = 1; j < wide; j++) c[i][j] = (short) (Math.min(c[i - 1][j - 1], c[i - 1][j]) + a[i][j]);
            }
        });
        check("shortest paths", Elements.INTS, (a, b, c, tall, deep, wide) -> {
            for (int k = 0; k < deep; k++) {
                for (int i = 0; i < tall; i++) {
                    for (int j = 0; j < wide; j++) {
                        if (c[i][k] + c[k][j] < c[i][j]) c[i][j] = c[i][k] + c[k][j];
                    }
                }
            }
        });
        check("elimination", Elements.DOUBLES, (a, b, c, tall, deep, wide) -> {
            for (int i = 1; i < tall; i++) {
                for (int j = wide - 1; j >= 0; j--) c[i][j] -= c[i][0] * a[0][j];
            }
        });
        check("transpose", Elements.BYTES, (a, b, c, tall, deep, wide) -> {
            for (int i = 0; i < deep; i++) {
                for (int j = 0; j < tall; j++) c[i][j] = a[j][i];
            }
        });
    }

    public static void main(String[] args) {
        products();
        rows();
    }
}
