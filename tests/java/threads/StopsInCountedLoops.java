// java: 17
package threads;

import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntToLongFunction;
import support.Check;

/** A collection, a stack dump and Thread.stop each reach a thread in a counted loop that would run for long. */
@SuppressWarnings({"deprecation", "removal"})
public class StopsInCountedLoops {
    static final int[] TABLE = new int[1000];
    static long divisor = 3;
    static Object sink;

    static long upwards(int count) {
        long value = 1;
        for (int i = 0; i < count; i++) value = (value * 31 + i) / divisor % (divisor << 40);
        return value;
    }

    static long downwards(int count) {
        double value = 1;
        for (int i = count; i > 0; i--) value = Math.sqrt(Math.sqrt(value + i));
        return (long) value;
    }

    static long inSteps(int count) {
        long value = 1;
        for (int i = -count; i < count - 3; i += 3) value = (value * 31 + i) / divisor % (divisor << 40);
        return value;
    }

    static long aroundAShortLoop(int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            for (int j = 0; j < 100; j++) sum = sum * 31 + TABLE[j];
        }
        return sum;
    }

    static long aroundCopies(int count) {
        for (int i = 0; i < count; i++) System.arraycopy(TABLE, 0, TABLE, 1, TABLE.length - 1);
        return TABLE[0];
    }

    static long allocating(int count) {
        for (int i = 0; i < count; i++) sink = new byte[1000];
        return count;
    }

    static long withALongCounter(int count) {
        long value = 1;
        for (long i = 0; i < (long) count * count; i++) value = value * 31 + i;
        return value;
    }

    static void check(String method, IntToLongFunction loop) throws Exception {
        for (int i = 0; i < Check.ROUNDS; i++) loop.applyAsLong(10);
        CountDownLatch started = new CountDownLatch(1);
        Thread worker = new Thread(() -> {
            started.countDown();
            Check.once(method, () -> loop.applyAsLong(Integer.MAX_VALUE));
        });
        worker.start();
        started.await();
        while (worker.isAlive() && !isIn(method, worker.getStackTrace())) Thread.sleep(5);
        Thread.sleep(20);
        System.gc();
        Check.print("still in the loop", isIn(method, Thread.getAllStackTraces().get(worker)));
        worker.stop();
        worker.join();
    }

    static boolean isIn(String method, StackTraceElement[] frames) {
        return frames != null && Arrays.stream(frames).anyMatch(frame -> frame.getMethodName().equals(method));
    }

    public static void main(String[] args) throws Exception {
        check("upwards", StopsInCountedLoops::upwards);
        check("downwards", StopsInCountedLoops::downwards);
        check("inSteps", StopsInCountedLoops::inSteps);
        check("aroundAShortLoop", StopsInCountedLoops::aroundAShortLoop);
        check("aroundCopies", StopsInCountedLoops::aroundCopies);
        check("allocating", StopsInCountedLoops::allocating);
        check("withALongCounter", StopsInCountedLoops::withALongCounter);
    }
}
