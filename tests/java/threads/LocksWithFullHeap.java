// flags: -Xmx16m
package threads;

import java.util.function.IntConsumer;
import support.Check;

/** With no room for an object that compiled code has put off, or for an exception, locks are still released. */
public class LocksWithFullHeap {
    static final Object OUTER = new Object();
    static final Object INNER = new Object();
    static final RuntimeException READY_MADE = new RuntimeException();
    static Sums hoard;
    static long total;

    static final class Sums {
        long a, b, c, d;
        Sums next;
    }

    static void block(int rare) {
        synchronized (OUTER) {
            Sums sums = new Sums();
            if (rare != 0) total++;
            total += sums.a;
        }
    }

    static synchronized void method(int rare) {
        Sums sums = new Sums();
        if (rare != 0) total++;
        total += sums.b;
    }

    static void nestedAndInlined(int rare) {
        synchronized (INNER) {
            Sums sums = new Sums();
            synchronized (sums) {
                synchronized (INNER) {
                    block(rare);
                    method(rare);
                }
            }
            total += sums.c;
        }
    }

    static void implicitException(int rare) {
        synchronized (OUTER) {
            Sums sums = new Sums();
            try {
                total += 10 / (1 - rare);
            } catch (ArithmeticException e) {
                total += sums.d;
            }
        }
    }

    static void throwIf(int rare) {
        if (rare != 0) throw READY_MADE;
    }

    static void exceptionFromACall(int rare) {
        synchronized (OUTER) {
            Sums sums = new Sums();
            try {
                synchronized (INNER) {
                    throwIf(rare);
                }
            } catch (RuntimeException e) {
                total += sums.a;
            }
        }
    }

    /** So often that any reserve is used up too. */
    static void fillHeap() {
        for (int attempt = 0; attempt < 20; attempt++) {
            try {
                while (true) {
                    Sums link = new Sums();
                    link.next = hoard;
                    hoard = link;
                }
            } catch (OutOfMemoryError e) {
                total++;
            }
        }
    }

    static boolean holdsAny() {
        return Thread.holdsLock(OUTER) | Thread.holdsLock(INNER) | Thread.holdsLock(LocksWithFullHeap.class);
    }

    public static void main(String[] args) {
        String[] labels = {"a block", "a method", "nested and inlined", "an implicit exception", "an exception from a call"};
        IntConsumer[] cases = {LocksWithFullHeap::block, LocksWithFullHeap::method, LocksWithFullHeap::nestedAndInlined,
            LocksWithFullHeap::implicitException, LocksWithFullHeap::exceptionFromACall};
        boolean[] isHeld = new boolean[cases.length];
        for (IntConsumer each : cases) {
            for (int i = 0; i < 10 * Check.ROUNDS; i++) each.accept(0);
        }
        Check.print("held before", holdsAny());
        fillHeap();
        for (int i = 0; i < cases.length; i++) {
            try {
                cases[i].accept(1);
            } catch (OutOfMemoryError e) {
                total++;
            }
            isHeld[i] = holdsAny();
        }
        hoard = null;
        for (int i = 0; i < cases.length; i++) Check.print("held after " + labels[i], isHeld[i]);
    }
}
