// flags: -Xss512k -XX:-PrintWarnings
package threads;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import java.util.stream.Stream;
import support.Check;

/** The JDK's locks change state in methods marked @ReservedStackAccess, which a stack overflow does not cut in two. */
public class ReservedStack {
    static final int LOCKS = 100;
    static int next;
    static boolean isLocking;

    record Subject(Lock lock, Supplier<Boolean> isOwnerless) {}

    static Subject reentrant(boolean isFair) {
        ReentrantLock lock = new ReentrantLock(isFair);
        return new Subject(lock, () -> lock.isLocked() && !lock.isHeldByCurrentThread());
    }

    static Subject forWriting() {
        ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
        return new Subject(lock.writeLock(), () -> lock.isWriteLocked() && !lock.isWriteLockedByCurrentThread());
    }

    /** On the way back from an overflow, each frame has a little more room for its lock than the last. */
    static void dive(Lock[] locks) {
        try {
            dive(locks);
        } catch (StackOverflowError e) {
            // The bottom.
        }
        if (next == locks.length) return;
        try {
            if (isLocking) locks[next++].lock(); else locks[next++].unlock();
        } catch (StackOverflowError e) {
            // The lock may have changed or not, but not by half.
        }
    }

    static void diveFrom(int depth, long padding, Lock[] locks) {
        if (depth > 0) diveFrom(depth - 1, padding, locks); else dive(locks);
    }

    static void check(String label, Supplier<Subject> maker) {
        for (boolean locking : new boolean[] {true, false}) {
            isLocking = locking;
            long ownerless = 0;
            for (int depth = 0; depth < 6; depth++) {
                Subject[] subjects = Stream.generate(maker).limit(LOCKS).toArray(Subject[]::new);
                Lock[] locks = Stream.of(subjects).map(Subject::lock).toArray(Lock[]::new);
                for (Lock lock : locks) {
                    lock.lock();
                    lock.unlock();
                    if (!locking) lock.lock();
                }
                next = 0;
                diveFrom(depth, 0, locks);
                ownerless += Stream.of(subjects).filter(subject -> subject.isOwnerless().get()).count();
            }
            Check.print(label + (locking ? ", locking" : ", unlocking") + ", left without an owner", ownerless);
        }
    }

    public static void main(String[] args) {
        check("unfair", () -> reentrant(false));
        check("fair", () -> reentrant(true));
        check("for writing", ReservedStack::forWriting);
    }
}
