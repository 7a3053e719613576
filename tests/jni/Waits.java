import java.lang.ref.WeakReference;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** A thread stays in waits.c, in some way that a signal would disturb, while another stops the world. */
public class Waits {
    static {
        System.loadLibrary("waits");
    }

    static native boolean isWaiting();
    static native void release();
    static native String inPoll();
    static native String inSleeps();
    static native String withSignalsMasked();
    static native String inVfork();
    static native String onAnotherStack();
    static native void enter(Object lock, int times);

    static volatile Object sink;

    public static void main(String[] args) throws Exception {
        Waits.class.getDeclaredMethod(args[0]).invoke(null);
    }

    static void whileStopping(String label, Callable<String> wait) throws Exception {
        FutureTask<String> task = new FutureTask<>(() -> {
            int[] onlyInThisFrame = {42};
            WeakReference<int[]> weak = new WeakReference<>(onlyInThisFrame);
            return wait.call() + ", kept " + weak.refersTo(onlyInThisFrame) + " " + onlyInThisFrame[0];
        });
        Thread waiter = new Thread(task);
        waiter.start();
        while (!isWaiting()) Thread.sleep(1);
        Thread.sleep(20);
        System.gc();
        for (WeakReference<Object> young = new WeakReference<>(new Object()); !young.refersTo(null); ) {
            sink = new byte[4000];
        }
        StackTraceElement[] frames = Thread.getAllStackTraces().get(waiter);
        String top = frames != null && frames.length > 0 ? frames[0].getMethodName() : "nothing";
        release();
        System.out.println(label + ": " + task.get() + ", seen in " + top);
    }

    static void interruptions() throws Exception {
        whileStopping("poll", Waits::inPoll);
        whileStopping("nanosleep", Waits::inSleeps);
    }

    static void masks() throws Exception {
        whileStopping("masked", Waits::withSignalsMasked);
    }

    static void vfork() throws Exception {
        whileStopping("vfork", Waits::inVfork);
    }

    static void coroutines() throws Exception {
        whileStopping("coroutine", Waits::onAnotherStack);
    }

    /** A thread that Java started ends without MonitorExit. */
    static void abandonedMonitors() throws Exception {
        for (int times : new int[] {1, 40}) {
            Object lock = new Object();
            Thread owner = new Thread(() -> enter(lock, times));
            owner.start();
            owner.join();
            Thread.sleep(20); // for the VM to reuse what it had for the owner
            Thread taker = new Thread(() -> {
                System.out.println("inherited: " + Thread.holdsLock(lock));
                synchronized (lock) {
                    System.out.println("taken");
                }
            });
            taker.setDaemon(true);
            taker.start();
            taker.join(5000);
        }
    }
}
