package threads;

import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import support.Assembler;
import support.Await;
import support.Check;

/** A thread enters a monitor, never exits it, and ends. The monitor is free, and no later thread inherits it. */
public class LocksOfEndedThreads {
    static final int PATIENCE_MILLIS = 5000;

    static Consumer<Object> entering(String code) throws Exception {
        Consumer<Object> unbalanced = new Assembler("class public Enter implements java/util/function/Consumer,"
                + "method public accept (Ljava/lang/Object;)V," + code).instantiate("Enter");
        return lock -> {
            try {
                unbalanced.accept(lock);
            } catch (IllegalMonitorStateException | NullPointerException e) {
                // A VM may object to the imbalance, or may not.
            }
        };
    }

    static Thread taker(Object lock) {
        return Await.daemon("taker", () -> {
            if (Thread.holdsLock(lock)) Check.print("a new thread", "holds the lock");
            synchronized (lock) {
                lock.notifyAll();
            }
        });
    }

    static boolean ends(Thread thread) throws InterruptedException {
        thread.join(PATIENCE_MILLIS);
        return !thread.isAlive();
    }

    static void check(String label, Consumer<Object> enter) throws Exception {
        Object fresh = new Object(), waitedOn = new Object(), contended = new Object();
        synchronized (waitedOn) {
            waitedOn.wait(1);
        }
        CountDownLatch entered = new CountDownLatch(1), mayEnd = new CountDownLatch(1);
        Thread owner = Await.daemon("owner", () -> {
            for (Object lock : new Object[] {fresh, waitedOn, contended}) enter.accept(lock);
            entered.countDown();
            mayEnd.await();
        });
        entered.await();
        Thread contender = taker(contended);
        Await.until(() -> contender.getState() != Thread.State.RUNNABLE);
        mayEnd.countDown();
        owner.join();
        Check.print(label + ", contended", ends(contender));
        Thread.sleep(20); // for the VM to reuse what it had for the owner
        Check.print(label + ", fresh", ends(taker(fresh)));
        Check.print(label + ", waited on", ends(taker(waitedOn)));
    }

    public static void main(String[] args) throws Exception {
        check("once", entering("aload 1, monitorenter, return"));
        check("many times", entering("aload 1, monitorenter,".repeat(40) + "aload 1, monitorexit, return"));
        check("and throws", entering("aload 1, monitorenter, aconst_null, athrow"));
    }
}
