// flags: -Xmx32m
package memory;

import java.lang.ref.Cleaner;
import java.lang.ref.WeakReference;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import support.Await;
import support.Check;
import support.Garbage;
import support.Plugins;
import support.Raw;

/** No stale word on any thread's stack keeps an object: it goes at the first collection, whatever started that. */
public class DeadObjectsGo {
    static WeakReference<Object> watched;
    static volatile Object held;

    static final class Lazy {
        final int index;
        final long[] payload = new long[30];
        private Lazy rest;

        Lazy(int index) {
            this.index = index;
        }

        Lazy rest() {
            return rest != null ? rest : (rest = new Lazy(index + 1));
        }
    }

    public static class Plugin implements Runnable {
        @Override
        public void run() {}
    }

    static <T> T watch(T object) {
        watched = new WeakReference<>(object);
        return object;
    }

    static boolean isGone() {
        System.gc();
        return watched.refersTo(null);
    }

    static boolean waitedFor() {
        watch(new Object());
        for (int i = 0; i < 200_000 && watched.get() != null; i++) held = new byte[4000];
        return watched.refersTo(null);
    }

    /** The list is twice the size of the heap. */
    static int walk(Lazy list) {
        while (list.index < 250_000) list = list.rest();
        return list.index;
    }

    static boolean afterDropping(Object argument, boolean collects) {
        argument = null;
        return collects && isGone();
    }

    static boolean droppedArgument() {
        for (int i = 0; i < Check.ROUNDS; i++) afterDropping(null, false);
        return afterDropping(watch(new int[4]), true);
    }

    static boolean droppedReflectiveResult() throws Exception {
        DeadObjectsGo.class.getDeclaredMethod("fresh").invoke(null);
        return isGone();
    }

    static Object fresh() {
        return watch(new int[4]);
    }

    static void throwAndCatch() {
        try {
            throw watch(new IllegalStateException());
        } catch (IllegalStateException e) {
            held = null;
        }
    }

    static boolean caughtException() {
        throwAndCatch();
        return isGone();
    }

    static Thread runOn(ExecutorService pool) throws Exception {
        byte[] captured = watch(new byte[100]);
        return pool.submit(() -> captured.length > 0 ? Thread.currentThread() : null).get();
    }

    static boolean lastTaskOfIdleWorker() throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        try {
            Await.state(runOn(pool), Thread.State.WAITING);
            return isGone();
        } finally {
            pool.shutdown();
        }
    }

    static void register(Cleaner cleaner, CountDownLatch cleaned) {
        byte[] captured = watch(new byte[100]);
        cleaner.register(new Object(), () -> {
            held = captured.length > 0 ? Thread.currentThread() : null;
            cleaned.countDown();
        });
    }

    static boolean lastActionOfCleaner() throws Exception {
        Cleaner cleaner = Cleaner.create();
        CountDownLatch cleaned = new CountDownLatch(1);
        register(cleaner, cleaned);
        Await.collectingUntil(() -> cleaned.getCount() == 0);
        Await.state((Thread) held, Thread.State.TIMED_WAITING);
        held = cleaner;
        return isGone();
    }

    static void usePlugin() throws Exception {
        Plugins.<Runnable>instance(watch(new Plugins()).copyOf(Plugin.class)).run();
    }

    static boolean droppedLoader() throws Exception {
        usePlugin();
        return isGone();
    }

    static void runWithContextLoader() throws InterruptedException {
        Thread thread = new Thread(new Plugin());
        thread.setContextClassLoader(watch(new Plugins()));
        thread.start();
        thread.join();
    }

    /** The system's thread outlives join() for a moment, and holds its Thread until then. */
    static boolean contextLoaderOfEndedThread() throws Exception {
        runWithContextLoader();
        Thread.sleep(100);
        return isGone();
    }

    static long bitsOfWatched() {
        Object[] holder = {fresh()};
        System.gc();
        return Raw.bitsOf(holder, 0);
    }

    static long keeping(long argument, double disguised, long collected) {
        return collected + argument - Double.doubleToRawLongBits(disguised);
    }

    static boolean numberLikeItsAddress() {
        long local = bitsOfWatched();
        long[] element = {local};
        held = element;
        return keeping(local, Double.longBitsToDouble(local), isGone() ? 1 : 0) + local - element[0] == 1;
    }

    static void makeAndPark() {
        fresh();
        while (true) LockSupport.park();
    }

    static boolean resultOnAParkedThread() {
        Await.state(Await.daemon("parked", DeadObjectsGo::makeAndPark), Thread.State.WAITING);
        return Garbage.until(() -> watched.refersTo(null));
    }

    static void check(String label, Callable<Object> test) {
        for (int round = 0; round < 3; round++) Check.once(label, test::call);
    }

    public static void main(String[] args) {
        check("a loop that waits for a weak reference", DeadObjectsGo::waitedFor);
        check("a walk along a lazy list", () -> walk(new Lazy(0)));
        check("a dropped argument", DeadObjectsGo::droppedArgument);
        check("a dropped result of reflection", DeadObjectsGo::droppedReflectiveResult);
        check("a caught exception", DeadObjectsGo::caughtException);
        check("the last task of an idle worker", DeadObjectsGo::lastTaskOfIdleWorker);
        check("the last action of a cleaner", DeadObjectsGo::lastActionOfCleaner);
        check("a dropped loader", DeadObjectsGo::droppedLoader);
        check("the context loader of an ended thread", DeadObjectsGo::contextLoaderOfEndedThread);
        check("a number like its address", DeadObjectsGo::numberLikeItsAddress);
        check("a dropped result on a parked thread", DeadObjectsGo::resultOnAParkedThread);
    }
}
