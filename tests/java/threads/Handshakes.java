// java: 17
package threads;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import support.Await;
import support.Check;

/** One thread inspects, suspends and stops another, even in a loop that makes no calls. */
@SuppressWarnings({"deprecation", "removal"})
public class Handshakes {
    static volatile long turns;
    static volatile boolean done;

    static void spin() {
        while (!done) turns++;
    }

    static Thread spinner(String name) {
        long before = turns;
        Thread thread = Await.daemon(name, Handshakes::spin);
        Await.until(() -> turns > before + 100_000);
        return thread;
    }

    public static void main(String[] args) throws Exception {
        Thread spinner = spinner("stopped while spinning");
        Check.print("top frame", spinner.getStackTrace()[0].getMethodName());
        Check.print("among all", Thread.getAllStackTraces().get(spinner)[0].getMethodName());

        spinner.suspend();
        long frozen = turns;
        Thread.sleep(20);
        Check.print("suspended", turns == frozen);
        spinner.resume();
        Await.until(() -> turns != frozen);
        spinner.stop();
        spinner.join();
        Check.print("after its end", Arrays.toString(spinner.getStackTrace()));

        Object lock = new Object();
        Thread waiter = Await.daemon("stopped while waiting", () -> {
            synchronized (lock) {
                lock.wait();
            }
        });
        Await.state(waiter, Thread.State.WAITING).stop();
        waiter.join();
        synchronized (lock) {
            Check.print("its monitor is free", true);
        }

        // Threads that stop each other, while others start and end, must not wait for each other.
        AtomicInteger dumps = new AtomicInteger();
        Thread[] dumpers = new Thread[3];
        Arrays.setAll(dumpers, i -> Await.daemon("dumper", () -> {
            for (int round = 0; round < 100; round++) {
                Await.daemon("brief", () -> {});
                if (Thread.getAllStackTraces().containsKey(Thread.currentThread())) dumps.incrementAndGet();
            }
        }));
        for (Thread dumper : dumpers) dumper.join();
        Check.print("dumps", dumps);
    }
}
