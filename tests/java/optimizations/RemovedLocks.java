package optimizations;

import support.Check;

/** A lock that was removed or merged is held, as often as it was entered, as soon as anything can tell. */
public class RemovedLocks {
    static final class Tally {
        int count;

        synchronized int add(int x) {
            return count += 100 / x;
        }
    }

    static Object kept;

    static int held(Object lock) {
        return Thread.holdsLock(lock) ? 1 : 0;
    }

    static int nested(boolean asks) {
        Tally outer = new Tally();
        Tally inner = new Tally();
        int seen = 0;
        synchronized (outer) {
            synchronized (inner) {
                synchronized (outer) {
                    outer.add(5);
                    if (asks) seen = held(outer) + held(inner);
                }
            }
            if (asks) seen = seen * 100 + held(outer) * 10 + held(inner);
        }
        return asks ? seen * 10 + held(outer) : outer.count;
    }

    static int escapesWhileLocked(boolean escapes) {
        Tally tally = new Tally();
        int seen = 0;
        synchronized (tally) {
            if (escapes) kept = tally;
            tally.add(1);
            if (escapes) seen = held(kept);
        }
        return tally.count + seen * 10 + (escapes ? held(kept) : 0);
    }

    static int throwsWhileLocked(int divisor) {
        Tally tally = new Tally();
        try {
            synchronized (tally) {
                return tally.add(divisor);
            }
        } catch (ArithmeticException e) {
            return -1 - held(tally);
        }
    }

    static int notifies(boolean inside, boolean outside) {
        Object lock = new Object();
        synchronized (lock) {
            if (inside) lock.notifyAll();
        }
        if (outside) lock.notify();
        return 1;
    }

    static int eitherLock(Object shared, boolean isShared) {
        Object lock = isShared ? shared : new Object();
        synchronized (lock) {
            return isShared ? held(shared) : 2;
        }
    }

    /** Between two blocks that may have become one, the lock is free. */
    static int inTurn(Tally first, Tally second, int divisor, boolean asks) {
        int seen = 0;
        try {
            first.add(1);
            if (asks) seen = held(first) + 10;
            seen += 1000 / divisor;
            second.add(1);
            for (int i = 0; i < 4; i++) first.add(divisor + i);
        } catch (ArithmeticException | NullPointerException e) {
            seen = -100 - held(first);
        }
        return seen + first.count;
    }

    /** The other thread gets the object while it is locked, and must wait for the last addition. */
    static int handedOver(boolean handsOver) throws InterruptedException {
        Tally tally = new Tally();
        Thread other = null;
        synchronized (tally) {
            tally.count = 1;
            if (handsOver) {
                other = new Thread(() -> tally.add(1));
                other.start();
                while (other.isAlive() && other.getState() != Thread.State.BLOCKED) Thread.yield();
            }
            tally.count *= 7;
        }
        if (other != null) other.join();
        return tally.count;
    }

    public static void main(String[] args) {
        Tally shared = new Tally();
        Check.range("tame", Check.ROUNDS, i -> nested(false) + escapesWhileLocked(false) + throwsWhileLocked(1 + i)
            + notifies(false, false) + eitherLock(shared, false) + inTurn(shared, shared, 1 + i, false)
            + handedOver(false) + new StringBuffer().append(i).append('x').length());

        Check.hot("nested", () -> nested(true));
        Check.hot("escapes", () -> escapesWhileLocked(true));
        Check.hot("throws", () -> throwsWhileLocked(0));
        Check.hot("notifies", () -> notifies(true, false));
        Check.hot("notifies too late", Check.withoutMessage(() -> notifies(true, true)));
        Check.hot("shared after all", () -> eitherLock(shared, true));
        Check.range("in turn", Check.ROUNDS, i -> {
            Tally first = new Tally();
            return inTurn(first, i % 3 == 0 ? first : i % 3 == 1 ? new Tally() : null, i % 5 - 2, i % 2 == 0);
        });
        Check.once("handed over", () -> handedOver(true));
    }
}
