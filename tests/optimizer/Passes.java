import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

// One small method for each thing that the optimiser does. tests/run-optimizer looks at their graphs.
public class Passes {
    record Point(int x, int y) {
        Point plus(Point other) { return new Point(x + other.x, y + other.y); }
    }

    static class Tally {
        int total, other;
        synchronized void add(int amount) { total += amount; }
    }

    static class Flag {
        volatile int state;
    }

    static Object kept;
    static final int SIZE = 500;

    static int sameProduct(int a, int b) { return (a * b) ^ (a * b >> 3); }

    static int comparedNames(String first, String second) { return first.compareTo(second); }

    // javac lets one range of the exception table cover both the end of the loop and the handler.
    static int lockedSearch(Tally tally, int[] values, int wanted) {
        synchronized (tally) {
            for (int i = 0; ; i++) {
                if (values[i] == wanted) return i;
            }
        }
    }

    static int storedThenLoaded(Tally tally, int value) {
        tally.total = value;
        tally.other = 1;
        return tally.total;
    }

    static void overwritten(Tally tally, int value) {
        tally.total = 1;
        tally.total = value;
    }

    static int impliedTest(int value) {
        if (value > 10) return value > 5 ? 1 : 2;
        return 3;
    }

    static int escapesRarely(int value) {
        Point point = new Point(value, 2);
        if (value % 64 == 0) kept = point;
        return point.x() + point.y();
    }

    static int carriedObject(int count) {
        Point sum = new Point(0, 0);
        for (int i = 0; i < count; i++) sum = sum.plus(new Point(i, 1));
        return sum.x() + sum.y();
    }

    static int mergedObjects(int value) {
        Point point = value % 2 == 0 ? new Point(value, 1) : new Point(2, value);
        return point.x() * point.y();
    }

    static int sumOf(int... values) {
        int sum = 0;
        for (int value : values) sum += value;
        return sum;
    }

    static int varargs(int value) { return sumOf(value, 2 * value, 7); }

    static long boxes(int count) {
        Long sum = 0L;
        for (int i = 0; i < count; i++) sum += i;
        return sum;
    }

    static int unreadException(int[] values, int index) {
        try {
            return values[index];
        } catch (ArrayIndexOutOfBoundsException e) {
            return -1;
        }
    }

    static int ownException(int value) {
        try {
            if (value % 2 == 0) throw new IllegalStateException("even");
            return value;
        } catch (IllegalStateException e) {
            return -1;
        }
    }

    static float floatRoot(float value) { return (float) Math.sqrt(value); }

    static int privateLock(int value) {
        Tally tally = new Tally();
        tally.add(value);
        return tally.total;
    }

    static void lockedTwice(Tally tally, int value) {
        tally.add(value);
        tally.add(1);
    }

    static void volatileStores(int value) {
        Flag flag = new Flag();
        flag.state = value;
        kept = flag;
        flag.state = 0;
    }

    static void sharedInLoop(int count) {
        Flag flag = new Flag();
        for (int i = 0; i < count; i++) {
            flag.state = i;
            kept = flag;
        }
    }

    static int invariantLoad(Tally tally, int count) {
        int hash = 0;
        for (int i = 0; i < count; i++) hash = hash * 31 + tally.total;
        return hash;
    }

    static int stridedAccess(int[] values, int first, int end) {
        int hash = 0;
        try {
            for (int i = end; i > first; i -= 2) hash = hash * 31 + values[2 * i - 1];
        } catch (RuntimeException e) {
            kept = e;
        }
        return hash;
    }

    static void previousElement(double[] values) {
        for (int i = 1; i < values.length; i++) values[i] = values[i - 1] / 2 + 1;
    }

    static int invariantBranch(int[] values, boolean doubles) {
        int hash = 0;
        for (int value : values) {
            if (doubles) hash = hash / 3 + value;
            else hash = hash / 5 - value;
        }
        return hash;
    }

    static int longLoop(int[] values) {
        int hash = 0;
        for (int value : values) hash = hash * 31 + value;
        return hash;
    }

    static int choice(int value) { return (value & 1) == 0 ? value + 3 : value >> 1; }

    static int typeTests(Object value) { return value instanceof Tally ? 1 : value instanceof Flag ? 2 : 3; }

    static int bitIdioms(int x, int y) { return (x & -x) + (y - (y & -y)) * (x & x - 1) + (x & ~y); }

    static int filtered(int[] from, int[] to) {
        int count = 0;
        for (int value : from) {
            if (value < 0) to[count++] = value;
        }
        return count;
    }

    static int filteredInOrder(int[] from, int[] to) {
        int count = 0;
        for (int value : from) {
            if ((value & 1) == 0) to[count++] = value;
        }
        return count;
    }

    static int smallSwitch(int way, int x) {
        return switch (way) {
            case 0 -> x + 1;
            case 1, 2 -> x - 1;
            case 3 -> x;
            default -> throw new IllegalArgumentException();
        };
    }

    static int staleProfile(int[] values) {
        int least = 0, place = 0;
        for (int i = 0; i < values.length; i++) {
            if (values[i] < least) {
                least = values[i];
                place = 31 * place + i;
            }
        }
        return place;
    }

    static void keptMinimum(int[] values) {
        int[] least = new int[values.length];
        for (int i = 0; i < values.length; i++) {
            int value = values[i];
            if (value < least[i]) least[i] = value;
        }
        kept = least;
    }

    static void bothTests(int[] values) {
        for (int value : values) {
            if (value < 0 && (value & 1) == 0) kept = new Object();
        }
    }

    static int threeWays(int[] sorted, int wanted) {
        int low = 0, high = sorted.length - 1;
        while (true) {
            int middle = (low + high) >>> 1, order = Integer.compare(sorted[middle], wanted);
            if (order < 0) low = middle + 1;
            else if (order > 0) high = middle - 1;
            else return middle;
        }
    }

    static int sharedSide(int[] values, int[] others) {
        int hash = 0;
        for (int i = 0; i < values.length; i++) {
            if (i % 64 == 0 || values[i] < 0) hash = hash * 31 + others[i];
            else hash = hash * 17 - others[i];
        }
        return hash;
    }

    static void scaled(int[] to, int[] from, int factor) {
        for (int i = 0; i < to.length; i++) to[i] = from[i] * factor;
    }

    static int quotientAndRemainder(int value, int divisor) { return value / divisor + value % divisor; }

    static int testedFlag(int value) {
        Tally flag = new Tally();
        if (value % 3 == 0) flag.total = 1;
        return flag.total != 0 ? value * 7 : value - 1;
    }

    static int apply(IntUnaryOperator function, int value) { return function.applyAsInt(value); }

    static int sharedHelper(int value) {
        return apply(x -> x + value, 1) + apply(x -> x * value, 2) + apply(x -> x - value, 3) + apply(x -> x ^ value, 4);
    }

    public static void main(String[] arguments) {
        int[] values = new int[SIZE], others = new int[SIZE];
        double[] reals = new double[SIZE];
        Random random = new Random(1);
        int[] erratic = random.ints(SIZE).toArray(), ascending = IntStream.range(0, SIZE).toArray();
        int[] falling = IntStream.range(0, 4 * SIZE).map(i -> -i / 7).toArray();
        Tally tally = new Tally();
        long sum = 0;
        for (int i = 0; i < 400; i++) {
            values[i] = i;
            overwritten(tally, i);
            lockedTwice(tally, i);
            volatileStores(i);
            sharedInLoop(100);
            previousElement(reals);
            sum += comparedNames("name", "other") + lockedSearch(tally, values, i);
            bothTests(erratic);
            keptMinimum(erratic);
            sum += staleProfile(i < 300 ? erratic : falling);
            sum += typeTests(i % 3 == 0 ? tally : i % 3 == 1 ? new Flag() : "text");
            sum += filtered(erratic, others) + filteredInOrder(ascending, others) + sharedSide(erratic, others)
                    + smallSwitch(i % 4, i) + bitIdioms(i, 3 * i) + threeWays(ascending, random.nextInt(SIZE));
            scaled(others, values, i);
            sum += sameProduct(i, 7) + storedThenLoaded(tally, i) + impliedTest(i % 20) + escapesRarely(i)
                    + carriedObject(i) + mergedObjects(i) + varargs(i) + boxes(i) + unreadException(values, i * 7 % 600)
                    + privateLock(i) + invariantLoad(tally, i) + stridedAccess(values, 1, 200)
                    + invariantBranch(values, i % 2 == 0) + longLoop(others) + choice(i) + sharedHelper(i)
                    + quotientAndRemainder(i, i % 9 + 1) + testedFlag(i) + ownException(i) + (int) floatRoot(i);
        }
        System.out.println(sum + " " + reals[SIZE - 1]);
    }
}
