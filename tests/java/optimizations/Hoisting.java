package optimizations;

import support.Check;

/** What moves out of a loop must not throw where the loop would not have, nor miss a change that the loop makes. */
public class Hoisting {
    static class Holder {
        int value = 3;
        int[] array = {1, 2, 3, 4, 5, 6};
        volatile boolean isDone;

        void visit(int i) {}
    }

    static final class Meddler extends Holder {
        @Override
        void visit(int i) {
            value += i;
        }
    }

    static final class Late {
        static int value = 7 + steps;
    }

    static int steps;

    static int mayThrow(Holder holder, int[] array, int index, int divisor, Object text, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            steps++;
            sum += holder.value + array[index] + 100 / divisor + ((String) text).length();
        }
        return sum;
    }

    static String stepsOf(Holder holder, int[] array, int index, int divisor, Object text, int count) {
        steps = 0;
        try {
            return mayThrow(holder, array, index, divisor, text, count) + " in " + steps;
        } catch (RuntimeException e) {
            return e.getClass().getSimpleName() + " in " + steps;
        }
    }

    static int underCondition(Holder holder, int divisor, int from) {
        int sum = 0;
        for (int i = 0; i < 8; i++) {
            if (i >= from) sum += holder.value / divisor;
        }
        return sum;
    }

    static int besideStore(Holder read, Holder written) {
        int sum = 0;
        for (int i = 0; i < 8; i++) {
            sum += read.value;
            written.value = i;
        }
        return sum;
    }

    static int besideCall(Holder holder) {
        int sum = 0;
        for (int i = 0; i < 8; i++) {
            sum += holder.value;
            holder.visit(i);
        }
        return sum;
    }

    static int replacesArray(Holder holder, int when) {
        int sum = 0;
        for (int i = 0; i < holder.array.length; i++) {
            sum += holder.array[i];
            if (i == when) holder.array = new int[] {10, 20, 30};
        }
        return sum;
    }

    static int changedInHandler(Holder holder, int zeroAt) {
        int sum = 0;
        for (int i = 0; i < 8; i++) {
            try {
                sum += holder.value * 100 / (i - zeroAt);
            } catch (ArithmeticException e) {
                holder.value = 50;
            }
        }
        return sum;
    }

    static int initialisesLate(int from) {
        int sum = 0;
        for (int i = 0; i < 8; i++) {
            steps = i;
            if (i >= from) sum += Late.value;
        }
        return sum;
    }

    static boolean seesVolatile() throws InterruptedException {
        Holder holder = new Holder();
        Thread spinner = new Thread(() -> {
            while (!holder.isDone) {}
        });
        spinner.setDaemon(true);
        spinner.start();
        Thread.sleep(50);
        holder.isDone = true;
        spinner.join(20_000);
        return !spinner.isAlive();
    }

    public static void main(String[] args) {
        Holder holder = new Holder();
        int[] array = {4, 5};
        Check.range("tame", Check.ROUNDS, i -> mayThrow(holder, array, i & 1, 1 + i, "text", 8)
            + underCondition(holder, 1 + i, i & 3) + besideStore(holder, new Holder()) + besideCall(holder)
            + replacesArray(holder, -1) + changedInHandler(holder, -1) + initialisesLate(8));

        Check.hot("no trip", () -> stepsOf(null, null, -1, 0, holder, 0));
        Check.hot("null", () -> stepsOf(null, array, 0, 1, "", 3));
        Check.hot("index before division", () -> stepsOf(holder, array, 2, 0, "", 3));
        Check.hot("division before cast", () -> stepsOf(holder, array, 0, 0, holder, 3));
        Check.hot("cast", () -> stepsOf(holder, array, 0, 1, holder, 1));
        Check.hot("never reached", () -> underCondition(null, 0, 8));
        Check.hot("reached last", () -> underCondition(holder, 0, 7));
        Check.hot("alias", () -> {
            Holder both = new Holder();
            return besideStore(both, both);
        });
        Check.hot("callee writes", () -> besideCall(new Meddler()));
        Check.hot("shorter array", () -> replacesArray(new Holder(), 1));
        Check.hot("handler writes", () -> changedInHandler(new Holder(), 3));
        Check.hot("initialiser", () -> initialisesLate(5));
        Check.once("volatile", Hoisting::seesVolatile);
    }
}
