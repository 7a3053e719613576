import harness.Benchmark;
import java.util.Arrays;
import java.util.Random;

/** Integer arrays and unpredictable branches: quicksort, merge sort and the library's sort. */
public final class Sorting extends Benchmark {
    private final int[] input = new Random(4).ints(30_000).toArray();

    Sorting() {
        super("Sorting", 3639617106L);
    }

    private static void quicksort(int[] values, int low, int high) {
        if (low >= high) {
            return;
        }
        int pivot = values[(low + high) >>> 1];
        int i = low;
        int j = high;
        while (i <= j) {
            while (values[i] < pivot) {
                i++;
            }
            while (values[j] > pivot) {
                j--;
            }
            if (i <= j) {
                swap(values, i++, j--);
            }
        }
        quicksort(values, low, j);
        quicksort(values, i, high);
    }

    private static void swap(int[] values, int i, int j) {
        int saved = values[i];
        values[i] = values[j];
        values[j] = saved;
    }

    private static void mergeSort(int[] values, int[] scratch, int from, int to) {
        if (to - from < 2) {
            return;
        }
        int middle = (from + to) >>> 1;
        mergeSort(values, scratch, from, middle);
        mergeSort(values, scratch, middle, to);
        System.arraycopy(values, from, scratch, from, to - from);
        for (int out = from, left = from, right = middle; out < to; out++) {
            boolean takeLeft = right == to || left < middle && scratch[left] <= scratch[right];
            values[out] = takeLeft ? scratch[left++] : scratch[right++];
        }
    }

    @Override
    protected long iterate() {
        int[] quick = input.clone();
        quicksort(quick, 0, quick.length - 1);
        int[] merged = input.clone();
        mergeSort(merged, new int[merged.length], 0, merged.length);
        int[] library = input.clone();
        Arrays.sort(library);
        return (long) Arrays.hashCode(quick) + Arrays.hashCode(merged) + Arrays.hashCode(library);
    }

    public static void main(String[] args) throws Exception {
        new Sorting().run(args);
    }
}
