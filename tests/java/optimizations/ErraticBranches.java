package optimizations;

import java.util.Arrays;
import java.util.Random;
import support.Check;

/** On random data a branch gives way to code that does both sides. The side not taken must leave no trace. */
public class ErraticBranches {
    static final int SIZE = 200;
    static final Random RANDOM = new Random(1);

    static class Tree {
        int key, visits;
        Tree left, right;
    }

    static class Counter {
        int count;
    }

    static int filter(int[] from, int[] to) {
        int count = 0;
        for (int value : from) {
            if (value < 0) to[count++] = value;
        }
        return count;
    }

    static void merge(int[] a, int[] b, int[] to) {
        for (int i = 0, j = 0, k = 0; k < to.length; k++) {
            if (j == b.length || i < a.length && a[i] <= b[j]) to[k] = a[i++];
            else to[k] = b[j++];
        }
    }

    static void distribute(int[] keys, Object[] from, Object[] to, byte[] marks, double[] weights) {
        for (int i = 0; i < keys.length; i++) {
            if (keys[i] > 0) to[i] = from[i];
            if ((keys[i] & 2) == 0) marks[i] = (byte) keys[i];
            else weights[i] = weights[i] < keys[i] ? -0.0 : Double.NaN;
        }
    }

    static int storeThenLoad(int[] keys, int[] to, int[] from) {
        int hash = 0;
        for (int i = 0; i < keys.length; i++) {
            if (keys[i] > 0) {
                to[i] = hash;
                hash = 31 * hash + from[i] + 1;
            }
        }
        return hash;
    }

    static int countInside(int[] xs, int[] ys) {
        int count = 0;
        for (int i = 0; i < xs.length; i++) {
            if (xs[i] > 0 && ys[i] > 0) count += i;
        }
        return count;
    }

    static Tree find(Tree tree, int key) {
        while (true) {
            int order = Integer.compare(key, tree.key);
            if (order < 0) tree = tree.left;
            else if (order > 0) tree = tree.right;
            else return tree;
        }
    }

    static int visit(int key, Tree tree, int divisor) {
        if (key > 0) return tree.visits += key / divisor;
        return 0;
    }

    static void countIf(Counter counter, int[] keys, Counter others) {
        for (int key : keys) {
            if (key > 0) counter.count++;
            else others.count++;
        }
    }

    static int[] random(int length) {
        return RANDOM.ints(length, -1000, 1000).toArray();
    }

    static int[] sorted(int length) {
        int[] values = random(length);
        Arrays.sort(values);
        return values;
    }

    static Tree tree(int low, int high) {
        if (low >= high) return null;
        Tree tree = new Tree();
        tree.key = (low + high) / 2;
        tree.left = tree(low, tree.key);
        tree.right = tree(tree.key + 1, high);
        return tree;
    }

    /** From here on the inputs are such that the side not taken would throw. */
    static boolean isLate(int round) {
        return round > Check.ROUNDS * 2 / 3;
    }

    static long filtered(int round) {
        int[] from = random(SIZE);
        int[] to = new int[isLate(round) ? SIZE / 2 : SIZE];
        try {
            return Check.mix(filter(from, to), Arrays.hashCode(to));
        } catch (ArrayIndexOutOfBoundsException e) {
            return Check.mix(e.getMessage().hashCode(), Arrays.hashCode(to));
        }
    }

    static long distributed(int round) {
        Object[] from = new Object[SIZE], to = isLate(round) ? new String[SIZE] : new Object[SIZE];
        int[] keys = random(SIZE);
        Arrays.setAll(from, i -> keys[i] > 0 ? "key" + i : (Object) i);
        byte[] marks = new byte[SIZE];
        double[] weights = new double[SIZE];
        distribute(keys, from, to, marks, weights);
        return Check.mix(Check.mix(Arrays.hashCode(to), Arrays.hashCode(marks)), Arrays.hashCode(weights));
    }

    /** To store the old value again where the test fails would lose the other thread's increments. */
    static int countedBesideIdleThread() throws InterruptedException {
        Counter shared = new Counter();
        int[] mixed = random(SIZE), negative = new int[SIZE], positive = new int[SIZE];
        Arrays.fill(positive, 1);
        for (int round = 0; round < Check.ROUNDS; round++) countIf(new Counter(), mixed, new Counter());
        Thread idle = new Thread(() -> {
            for (int round = 0; round < Check.ROUNDS; round++) countIf(shared, negative, new Counter());
        });
        idle.start();
        for (int round = 0; round < Check.ROUNDS; round++) countIf(shared, positive, new Counter());
        idle.join();
        return shared.count;
    }

    public static void main(String[] args) {
        Check.range("filter", Check.ROUNDS, ErraticBranches::filtered);
        Check.range("distribute", Check.ROUNDS, ErraticBranches::distributed);
        Check.range("merge", Check.ROUNDS, i -> {
            int[] to = new int[isLate(i) ? 41 : 40];
            merge(sorted(20), sorted(20), to);
            return Arrays.hashCode(to);
        });
        Check.range("aliases", Check.ROUNDS, i -> {
            int[] both = random(50);
            return storeThenLoad(random(50), both, both);
        });
        Check.range("both", Check.ROUNDS, i -> countInside(random(20), random(isLate(i) ? 19 : 20)));
        Tree root = tree(0, SIZE);
        Check.range("three ways", Check.ROUNDS, i -> find(root, RANDOM.nextInt(isLate(i) ? 2 * SIZE : SIZE)).key);
        Check.range("null and zero", Check.ROUNDS, i -> {
            int key = RANDOM.nextInt();
            return isLate(i) && key <= 0 ? visit(key, null, 0) : visit(key, root, isLate(i) ? i % 3 : 3);
        });
        Check.once("no invented store", ErraticBranches::countedBesideIdleThread);
    }
}
