package support;

import java.util.Arrays;
import java.util.Objects;

/** Prints one labelled line for each case; the runner compares the lines with HotSpot's. */
public final class Check {
    /** Enough calls for the default threshold to compile a case, with calls to spare. */
    public static final int ROUNDS = 3000;

    public interface Case {
        Object run() throws Throwable;
    }

    public interface Action {
        void run() throws Throwable;
    }

    public interface Step {
        long run(int index) throws Throwable;
    }

    private Check() {}

    /** Prints what the case returns or throws. */
    public static void once(String label, Case test) {
        print(label, outcome(test));
    }

    /** Prints what the case returns or throws, then repeats it and prints the first change. */
    public static void hot(String label, Case test) {
        Object first = outcome(test);
        print(label, first);
        for (int round = 1; round < ROUNDS; round++) {
            Object next = outcome(test);
            if (!same(first, next)) {
                print(label + " changed in round " + round, next);
                return;
            }
        }
    }

    /** Adapts a statement: its outcome is "done" or what it throws. */
    public static Case doing(Action action) {
        return () -> {
            action.run();
            return "done";
        };
    }

    /** Keeps only the class of what a case throws, where the message is the VM's own business. */
    public static Case withoutMessage(Case test) {
        return () -> {
            Object outcome = outcome(test);
            return outcome instanceof Throwable ? outcome.getClass() : outcome;
        };
    }

    /** Prints a digest of what the step returns or throws for each index below count. */
    public static void range(String label, int count, Step step) {
        long digest = 0;
        int thrown = 0;
        for (int index = 0; index < count; index++) {
            try {
                digest = mix(digest, step.run(index));
            } catch (Throwable e) {
                digest = mix(digest, describe(e).hashCode());
                thrown++;
            }
        }
        print(label, Long.toHexString(digest).concat(", thrown ").concat(Integer.toString(thrown)));
    }

    /** Folds a value into a digest in which order and every bit matter. */
    public static long mix(long digest, long value) {
        long mixed = (digest ^ value) * 0x9E3779B97F4A7C15L + 1;
        return mixed ^ mixed >>> 29;
    }

    public static void print(String label, Object value) {
        StringBuilder line = new StringBuilder();
        for (char c : label.concat(": ").concat(describe(value)).toCharArray()) {
            // Escapes keep the difference between characters that the locale would print as '?'.
            line.append(c >= ' ' && c <= '~' ? String.valueOf(c) : "\\u".concat(Integer.toHexString(c)));
        }
        System.out.println(line);
    }

    private static Object outcome(Case test) {
        try {
            return test.run();
        } catch (Throwable e) {
            return e;
        }
    }

    private static boolean same(Object a, Object b) {
        if (a instanceof Throwable x && b instanceof Throwable y) {
            return x.getClass() == y.getClass() && Objects.equals(message(x), message(y));
        }
        return Objects.deepEquals(a, b);
    }

    /** The texts of NullPointerException have a test of their own. */
    private static String message(Throwable e) {
        return e instanceof NullPointerException ? null : e.getMessage();
    }

    private static String describe(Object value) {
        if (value instanceof Throwable e) {
            return e.getClass().getName().concat(": ").concat(String.valueOf(message(e)));
        }
        String listed = Arrays.deepToString(new Object[] {value});
        return listed.substring(1, listed.length() - 1);
    }
}
