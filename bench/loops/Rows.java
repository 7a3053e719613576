package loops;

import harness.Data;
import harness.Kernels;

/** Loops over arrays of arrays. */
final class Rows {
    private Rows() {}

    static void addMatrices(double[][] a, double[][] b, double[][] sum) {
        for (int i = 0; i < a.length; i++) {
            for (int j = 0; j < a[i].length; j++) {
                sum[i][j] = a[i][j] + b[i][j];
            }
        }
    }

    static void matrixTimesVector(double[][] matrix, double[] x, double[] y) {
        for (int i = 0; i < y.length; i++) {
            double sum = 0;
            for (int j = 0; j < x.length; j++) {
                sum += matrix[i][j] * x[j];
            }
            y[i] = sum;
        }
    }

    static void matrixProduct(int n, double[][] a, double[][] b, double[][] product) {
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
                double sum = 0;
                for (int k = 0; k < n; k++) {
                    sum += a[i][k] * b[k][j];
                }
                product[i][j] = sum;
            }
        }
    }

    /** Short rows have the length that was asked for. Long ones are cut, so that a matrix has that many elements. */
    private static int squareSide(Data data) {
        int side = Math.min(data.length, Math.max(120, (int) Math.sqrt(data.length)));
        data.elements = side * side;
        return side;
    }

    static void addTo(Kernels kernels) {
        kernels.add("addMatrices", data -> {
            int side = squareSide(data);
            double[][] a = data.matrix(side), b = data.matrix(side), sum = data.matrix(side);
            return calls -> { while (calls-- > 0) addMatrices(a, b, sum); };
        });
        kernels.add("matrixTimesVector", data -> {
            int side = squareSide(data);
            double[][] matrix = data.matrix(side);
            double[] x = data.doubles(side), y = data.doubles(side);
            return calls -> { while (calls-- > 0) matrixTimesVector(matrix, x, y); };
        });
        kernels.add("matrixProduct", data -> {
            int side = Math.min(data.length, 158);
            data.elements = side * side * side;
            double[][] a = data.matrix(side), b = data.matrix(side), product = data.matrix(side);
            return calls -> { while (calls-- > 0) matrixProduct(side, a, b, product); };
        });
    }
}
