package optimizations;

import support.Check;

/** An exception that is caught unread need not be made. When it is read after all, it says where it was thrown. */
public class UnreadExceptions {
    static final class Counted extends RuntimeException {
        Counted() {
            made++;
        }

        @Override
        public Throwable fillInStackTrace() {
            filled++;
            return super.fillInStackTrace();
        }
    }

    static int made;
    static int filled;
    static int finished;

    static int fail(int kind, int[] array, Object text) {
        return switch (kind) {
            case 0 -> throw new IllegalStateException("zero");
            case 1 -> array[kind + 5];
            case 2 -> 10 / (kind - 2);
            case 3 -> ((int[]) text).length;
            case 4 -> ((String) null).length();
            case 5 -> throw new IllegalArgumentException("outer", new IllegalStateException("inner"));
            case 6 -> throw new Counted();
            default -> kind;
        };
    }

    static int through(int kind) {
        try {
            return fail(kind, new int[2], "text");
        } finally {
            finished++;
        }
    }

    static String origin(Throwable e) {
        StringBuilder text = new StringBuilder(e.getClass().getSimpleName());
        if (!(e instanceof ClassCastException)) text.append(' ').append(e.getMessage());
        StackTraceElement[] frames = e.getStackTrace();
        for (int i = 0; i < 3; i++) {
            text.append(' ').append(frames[i].getMethodName()).append(':').append(frames[i].getLineNumber());
        }
        return e.getCause() == null ? text.toString() : text + " from " + origin(e.getCause());
    }

    static String caught(int kind, boolean reads, boolean rethrows) {
        try {
            through(kind);
            return "nothing";
        } catch (ArithmeticException | IndexOutOfBoundsException e) {
            return reads ? origin(e) : "first handler";
        } catch (RuntimeException e) {
            if (rethrows) throw e;
            return reads ? origin(e) : e instanceof IllegalStateException ? "state" : "second handler";
        }
    }

    /** The exception outlives its handler, and the loop goes on. */
    static String lastOf(int trips, boolean reads) {
        RuntimeException last = null;
        int failures = 0;
        for (int i = 0; i < trips; i++) {
            try {
                through(i % 3);
            } catch (RuntimeException e) {
                last = e;
                failures++;
            }
        }
        return reads && last != null ? origin(last) : failures == trips ? "all failed" : "some passed";
    }

    /** The trace is that of the place where it was made, not where it was thrown. */
    static String madeEarlier(boolean reads) {
        RuntimeException prepared = new IllegalStateException();
        try {
            throw prepared;
        } catch (IllegalStateException e) {
            return reads ? e.getStackTrace()[0] + " " + (e == prepared) : "unread";
        }
    }

    public static void main(String[] args) {
        Check.range("unread", Check.ROUNDS, i ->
            caught(i % 8, false, false).hashCode() + lastOf(3, false).hashCode() + madeEarlier(false).hashCode());
        Check.print("constructors, fillInStackTrace and finally", new int[] {made, filled, finished});

        for (int kind = 0; kind < 8; kind++) Check.print("read", caught(kind, true, false));
        Check.range("read at times", Check.ROUNDS, i -> caught(i % 8, i % 7 == 0, false).hashCode());
        Check.once("rethrown", () -> {
            try {
                return caught(0, false, true);
            } catch (IllegalStateException e) {
                return origin(e);
            }
        });
        for (int trips = 0; trips < 4; trips++) Check.print("last", lastOf(trips, true));
        Check.print("made earlier", madeEarlier(true));
    }
}
