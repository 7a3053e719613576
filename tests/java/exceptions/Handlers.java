package exceptions;

import java.io.IOException;
import java.util.Arrays;
import support.Check;

/** The search for a handler, finally blocks, and the release of monitors on the way out. */
public class Handlers {
    static void raise(int kind) throws Exception {
        switch (kind % 6) {
            case 1 -> throw new IllegalArgumentException("argument");
            case 2 -> throw new NumberFormatException("number");
            case 3 -> throw new IOException("io");
            case 4 -> throw new AssertionError("error");
            case 5 -> throw new IllegalStateException("state");
            default -> { }
        }
    }

    static long firstMatchWins(int kind) throws Exception {
        long trail = 1;
        try {
            try {
                trail = trail * 10 + 2;
                raise(kind);
                trail = trail * 10 + 3;
            } catch (NumberFormatException e) {
                trail = trail * 10 + 4;
                raise(kind / 6);
            } catch (IllegalArgumentException | IOException e) {
                trail = trail * 10 + 5;
            } finally {
                trail = trail * 10 + 6;
                raise(kind / 36);
            }
        } catch (RuntimeException e) {
            trail = trail * 10 + e.getMessage().length();
        }
        return trail;
    }

    @SuppressWarnings("finally")
    static long finallyOverrides(int kind) throws Exception {
        int value = kind;
        for (int i = 0; i < 3; i++) {
            try {
                raise(kind + i);
                return value;
            } finally {
                value += 100;
                if (kind % 5 == 0) continue;
                if (kind % 5 == 1) break;
                if (kind % 5 == 2) return -value;
            }
        }
        return value * 2;
    }

    static long throughFrames(int depth, int kind, int[] unwound) throws Exception {
        if (depth == 0) {
            raise(kind);
            return 1;
        }
        double local = depth * 1.5;
        try {
            return throughFrames(depth - 1, kind, unwound) + depth;
        } catch (IOException e) {
            if (depth < 4) throw e;
            return (long) local;
        } finally {
            unwound[0] += depth;
        }
    }

    synchronized void locked(Object inner, int kind) throws Exception {
        synchronized (inner) {
            synchronized (this) {
                lockedStatically(kind);
            }
        }
    }

    static synchronized void lockedStatically(int kind) throws Exception {
        raise(kind);
    }

    long monitorsAfter(int kind) {
        Object inner = new Object();
        int held = 0;
        try {
            locked(inner, kind);
        } catch (Throwable e) {
            held = 8;
        }
        return held + (Thread.holdsLock(this) ? 1 : 0) + (Thread.holdsLock(inner) ? 2 : 0)
                + (Thread.holdsLock(Handlers.class) ? 4 : 0);
    }

    record Resource(int kind) implements AutoCloseable {
        public void close() throws Exception {
            raise(kind);
        }
    }

    static long suppressed(int kind) {
        try (Resource a = new Resource(kind / 6); Resource b = new Resource(kind / 36)) {
            raise(kind);
            return 0;
        } catch (Throwable e) {
            return (e + Arrays.toString(e.getSuppressed())).hashCode();
        }
    }

    static final RuntimeException SIGNAL = new RuntimeException("signal");

    static long caughtWhereThrown(int n) {
        long sum = 0;
        for (int i = 0; i < n % 8; i++) {
            try {
                sum += i;
                if (i % 3 == 0) throw SIGNAL;
                sum *= 2;
            } catch (RuntimeException e) {
                sum += e == SIGNAL ? 1000 : -1;
            }
        }
        return sum;
    }

    public static void main(String[] args) {
        int[] unwound = {0};
        Check.range("first match wins", Check.ROUNDS, Handlers::firstMatchWins);
        Check.range("finally overrides", Check.ROUNDS, Handlers::finallyOverrides);
        Check.range("through frames", Check.ROUNDS, i -> throughFrames(i % 7, i, unwound));
        Check.print("unwound", unwound);
        Check.range("monitors", Check.ROUNDS, new Handlers()::monitorsAfter);
        Check.range("suppressed", Check.ROUNDS, Handlers::suppressed);
        Check.range("caught where thrown", Check.ROUNDS, Handlers::caughtWhereThrown);
    }
}
