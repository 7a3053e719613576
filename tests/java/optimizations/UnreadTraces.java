package optimizations;

import support.Check;

/** An exception that the program makes has its stack trace wherever that can be read, however rarely. */
public class UnreadTraces {
    static class Found extends RuntimeException {
        final int value;
        Found self;

        Found(int value) {
            this.value = value;
        }
    }

    static Throwable kept;

    static int fail(int i) {
        if (i % 3 == 0) throw new Found(i);
        return i;
    }

    static long top(Throwable e) {
        return e.getStackTrace()[0].getMethodName().hashCode() + e.getStackTrace()[0].getLineNumber();
    }

    static long unread(int i) {
        try {
            return fail(i);
        } catch (Found e) {
            return -e.value;
        }
    }

    static long readAfter(int i, int start) {
        try {
            return fail(i);
        } catch (Found e) {
            return i > start && i % 101 == 0 ? top(e) : -1;
        }
    }

    static long wrapped(int i) {
        try {
            try {
                return fail(i);
            } catch (Found e) {
                throw new IllegalStateException("wrapped", e);
            }
        } catch (IllegalStateException e) {
            return top(e.getCause());
        }
    }

    static long throughItself(int i) {
        try {
            return fail(i);
        } catch (Found e) {
            e.self = e;
            kept = e.self;
            return 0;
        }
    }

    static long lastOfMany(int count) {
        Found last = null;
        for (int i = 0; i < count; i++) {
            try {
                fail(i);
            } catch (Found e) {
                last = e;
            }
        }
        return top(last);
    }

    public static void main(String[] args) {
        Check.range("unread", Check.ROUNDS, UnreadTraces::unread);
        Check.range("read late", Check.ROUNDS, i -> readAfter(i, Check.ROUNDS / 2));
        Check.range("read rarely", Check.ROUNDS, i -> readAfter(i, 0));
        Check.range("as a cause", Check.ROUNDS, UnreadTraces::wrapped);
        Check.range("through its own field", Check.ROUNDS, i -> throughItself(i) + top(kept));
        Check.range("the last of a loop", Check.ROUNDS, i -> lastOfMany(i % 7 + 1));
    }
}
