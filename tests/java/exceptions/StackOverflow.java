package exceptions;

import support.Check;

/** StackOverflowError can be caught again and again, on any thread, and leaves no monitor held. */
public class StackOverflow {
    static int entered;
    static int left;

    static int plain(int depth) {
        return plain(depth + 1) + 1;
    }

    static double wide(long a, double b, long c, double d, long e, double f, Object g, long h, long i, long j) {
        return wide(c, d, e, f, a, b, g, i, j, h) + b;
    }

    synchronized void locked() {
        entered++;
        try {
            locked();
        } finally {
            left++;
        }
    }

    static Runnable viaLambda = () -> StackOverflow.viaLambda.run();

    static int bounded(int depth) {
        return depth == 0 ? 0 : bounded(depth - 1) + 1;
    }

    static void overflow(String where) {
        StackOverflow lock = new StackOverflow();
        for (int round = 0; round < 3; round++) {
            Check.once(where + " plain", () -> plain(0));
            Check.once(where + " wide", () -> wide(1, 2, 3, 4, 5, 6, lock, 7, 8, 9));
            Check.once(where + " lambda", Check.doing(viaLambda::run));
            Check.once(where + " locked", Check.doing(lock::locked));
            Check.print("unwound", entered == left && !Thread.holdsLock(lock));
        }
    }

    public static void main(String[] args) throws Exception {
        overflow("main");
        Check.once("an ordinary depth fits", () -> bounded(5000));
        Thread small = new Thread(null, () -> overflow("small"), "small", 256 << 10);
        small.start();
        small.join();
        Thread large = new Thread(null, () -> Check.once("large stack", () -> bounded(200_000)), "large", 64 << 20);
        large.start();
        large.join();
    }
}
