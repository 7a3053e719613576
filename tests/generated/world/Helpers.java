package world;

import runner.Inputs;
import runner.Runner;

/** Methods that all of a program's code shares, so that their profiles say little about any one caller. */
final class Helpers {
    static int thrice(Op op, int x) {
        for (int n = 0; n < 3; n++) x += op.apply(x + n);
        return x;
    }

    static int composed(Op first, Op second, int x) {
        Op both = y -> second.apply(first.apply(y));
        return both.apply(x);
    }

    static int replaceSome(Op op, int[] array) {
        for (int n = 0; n < array.length; n += 4) array[n] = op.apply(array[n]);
        return array.length;
    }

    static int addTo(Cell cell, int x) {
        return cell.i += x;
    }

    static int sum(int... values) {
        int sum = 0;
        for (int value : values) sum = sum * 31 + value;
        if (keepsArguments()) World.any = values;
        return sum;
    }

    static int sum(Object... values) {
        int sum = 0;
        for (Object value : values) sum = sum * 31 + (value instanceof Cell cell ? cell.i : value.hashCode());
        if (keepsArguments() && values.length > 0) World.any = values[0];
        return sum;
    }

    private static boolean keepsArguments() {
        return World.round == Inputs.ROUNDS - 8;
    }

    static void refuse(int x) {
        if (x != 0) throw World.round % 4 == 0 ? new Fault(x) : new IllegalArgumentException("refused");
    }

    static int read(RuntimeException e) {
        return Runner.describe(e).hashCode();
    }
}
