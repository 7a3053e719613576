package loops;

import support.Check;

/** Methods that run once, so that only their loops can take them into compiled code. */
public class OnStackReplacement {
    private static final int LONG_LOOP = 150_000;

    static String everyKindOfLocal(byte b, long l, String text, float f, double d, char c) {
        int[] counts = new int[4];
        boolean odd = false;
        Object untouched = text.concat("!");
        for (int i = 0; i < LONG_LOOP; i++) {
            b += i;
            l = l * 31 + b;
            f += 0.25f;
            d += f / 3;
            c ^= i;
            odd = !odd;
            counts[c & 3]++;
        }
        return b + " " + l + " " + f + " " + d + " " + (int) c + " " + odd + " " + counts[1] + " " + untouched;
    }

    static long nested() {
        long sum = 0;
        outer:
        for (int i = 0; ; i++) {
            for (int j = 0; j < 60; j++) {
                for (int k = j; k >= 0; k--) {
                    if (i == 120) {
                        break outer;
                    }
                    if (k == 55 && i % 3 == 0) {
                        continue outer;
                    }
                    sum += i * j ^ k;
                }
            }
        }
        return sum;
    }

    static double slotsChangeType() {
        double result = 0;
        for (long i = 0; i < LONG_LOOP; i++) {
            result += i;
        }
        for (Object o = "x"; result > 0; result -= LONG_LOOP / 2) {
            int length = o.toString().length();
            result -= length;
        }
        for (float f = 0; f < LONG_LOOP; f++) {
            result += f;
        }
        return result;
    }

    synchronized String holdingMonitors(Object inner) {
        int sum = 0;
        synchronized (inner) {
            for (int i = 0; i < LONG_LOOP; i++) {
                synchronized (this) {
                    sum += i;
                }
            }
            sum += Thread.holdsLock(inner) ? 1 : 0;
        }
        return sum + " " + Thread.holdsLock(inner) + " " + Thread.holdsLock(this);
    }

    synchronized void throwingWithAMonitor() {
        for (int i = LONG_LOOP, sum = 0; ; i--) {
            sum += 1 / i;
        }
    }

    static String insideAHandler() {
        try {
            throw new IllegalStateException("pending");
        } catch (IllegalStateException e) {
            int i = 0;
            long sum = 0;
            try {
                for (; ; i++) {
                    sum += 1000 / (LONG_LOOP - i);
                }
            } catch (ArithmeticException end) {
                return e.getMessage() + " " + i + " " + sum;
            }
        }
    }

    static long withOperandsBelow(int seed) {
        return seed * 3L + (long) (seed * 0.5 + switch (seed) {
            default -> {
                int sum = 0;
                for (int i = 0; i < LONG_LOOP; i++) {
                    sum += i ^ seed;
                }
                yield sum;
            }
        });
    }

    static long pathsFirstTakenLate() {
        long sum = 0;
        Object value = 1;
        for (int i = 0; i < LONG_LOOP; i++) {
            if (i == LONG_LOOP - 300) {
                value = 2.5;
            } else if (i == LONG_LOOP - 200) {
                value = new java.util.concurrent.atomic.AtomicLong(9);
            }
            sum += ((Number) value).longValue();
        }
        return sum;
    }

    static long recursive(int depth) {
        long sum = depth;
        for (int i = 0; i < LONG_LOOP / 3; i++) {
            sum += i == 40_000 && depth > 0 ? recursive(depth - 1) : i % 7;
        }
        return sum;
    }

    static class Table {
        static long total;

        static {
            for (int i = 0; i < LONG_LOOP; i++) {
                total += i % 11;
            }
        }
    }

    public static void main(String[] args) {
        OnStackReplacement lock = new OnStackReplacement();
        Check.once("every kind of local", () -> everyKindOfLocal((byte) 1, 2, "text", 3, 4, 'c'));
        Check.once("nested", OnStackReplacement::nested);
        Check.once("slots change type", OnStackReplacement::slotsChangeType);
        Check.once("holding monitors", () -> lock.holdingMonitors(new Object()));
        Check.once("throwing with a monitor", Check.doing(lock::throwingWithAMonitor));
        Check.print("still locked", Thread.holdsLock(lock));
        Check.once("inside a handler", OnStackReplacement::insideAHandler);
        Check.once("with operands below", () -> withOperandsBelow(77));
        Check.once("paths first taken late", OnStackReplacement::pathsFirstTakenLate);
        Check.once("recursive", () -> recursive(3));
        Check.once("in a class initialiser", () -> Table.total);
    }
}
