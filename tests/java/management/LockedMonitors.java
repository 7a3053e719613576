package management;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import support.Await;
import support.Check;

/** Which monitors a thread is said to hold, and in which frames, when it has entered them again or waits on one. */
public class LockedMonitors {
    static class First {}

    static class Second {
        synchronized Object method(Check.Case inside) throws Throwable {
            return inside.run();
        }
    }

    static volatile Object published;

    // Neither VM reports a lock that it has removed.
    static Object shared(Object lock) {
        published = lock;
        return lock;
    }

    static Object monitorsOf(Thread thread) {
        ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(new long[] {thread.getId()}, true, false)[0];
        return Arrays.stream(info.getLockedMonitors())
                .map(monitor -> monitor.getClassName() + " in " + monitor.getLockedStackFrame().getMethodName()).toList();
    }

    static Object own() {
        return monitorsOf(Thread.currentThread());
    }

    static Object block(Object lock, Check.Case inside) throws Throwable {
        synchronized (lock) {
            return inside.run();
        }
    }

    static Object twoBlocks(Object outer, Object inner, Check.Case inside) throws Throwable {
        synchronized (outer) {
            synchronized (inner) {
                return inside.run();
            }
        }
    }

    static Object waitOn(Object lock, long millis) throws InterruptedException {
        lock.wait(millis);
        return own();
    }

    static void ofAnother(String label, Thread.State state, Check.Action body) {
        Check.once(label, () -> monitorsOf(Await.state(Await.daemon(label, body), state)));
    }

    static void cases(First first, Second second) throws Throwable {
        Check.once("two", () -> twoBlocks(first, second, LockedMonitors::own));
        Check.once("again in one frame", () -> twoBlocks(first, first, LockedMonitors::own));
        Check.once("again in another", () -> block(second, () -> block(first, () -> second.method(LockedMonitors::own))));
        Check.once("after a wait", () -> twoBlocks(second, first, () -> block(first, () -> waitOn(first, 1))));
        Check.once("after leaving one", () -> block(first, () -> {
            twoBlocks(first, second, () -> null);
            return own();
        }));
        ofAnother("waiting", Thread.State.WAITING, () -> block(first, () -> waitOn(first, 0)));
        ofAnother("waiting on one entered twice", Thread.State.WAITING,
                () -> twoBlocks(shared(new Second()), first, () -> block(first, () -> waitOn(first, 0))));
        ofAnother("waiting on a caller's", Thread.State.WAITING,
                () -> block(first, () -> block(shared(new Second()), () -> waitOn(first, 0))));
        synchronized (second) {
            ofAnother("blocked", Thread.State.BLOCKED, () -> twoBlocks(shared(new First()), second, () -> null));
            ofAnother("blocked at a method", Thread.State.BLOCKED, () -> block(shared(new First()), () -> second.method(() -> null)));
        }
    }

    public static void main(String[] args) throws Throwable {
        cases(new First(), new Second());
        First first = new First();
        Second second = new Second();
        for (int i = 0; i < Check.ROUNDS; i++) twoBlocks(first, second, () -> block(first, () -> second.method(() -> null)));
        cases(first, second);
    }
}
