package threads;

import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import sun.misc.Signal;
import support.Await;
import support.Check;

/** The signals with which a collector might stop threads belong to the program. */
public class OwnSignals {
    static void check(String name) throws Exception {
        Semaphore arrivals = new Semaphore(0);
        Signal signal = new Signal(name);
        Signal.handle(signal, unused -> arrivals.release());
        for (int i = 0; i < 3; i++) System.gc();
        Signal.raise(signal);
        Check.print(name + " raised", arrivals.tryAcquire(10, TimeUnit.SECONDS));
        new ProcessBuilder("sh", "-c", "kill -" + signal.getNumber() + " " + ProcessHandle.current().pid())
                .start().waitFor();
        Check.print(name + " sent", arrivals.tryAcquire(10, TimeUnit.SECONDS));
        Check.print(name + " from collections", arrivals.availablePermits());
    }

    public static void main(String[] args) {
        Await.daemon("busy", () -> Await.until(() -> false));
        for (String name : List.of("PWR", "XCPU")) Check.once(name, Check.doing(() -> check(name)));
    }
}
