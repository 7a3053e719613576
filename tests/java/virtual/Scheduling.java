// java: 21 25
// flags: -Djdk.virtualThreadScheduler.parallelism=2 -Djdk.virtualThreadScheduler.maxPoolSize=2
package virtual;

import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import support.Await;
import support.Check;
import support.Garbage;

/** Many more virtual threads than carriers all make progress, and keep their frames, objects and identities. */
public class Scheduling {
    static final ThreadLocal<Integer> LOCAL = new ThreadLocal<>();
    static final ScopedValue<Integer> SCOPED = ScopedValue.newInstance();

    interface Task {
        long run(int index) throws Exception;
    }

    static long sumOfMany(int count, Task task) throws Exception {
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<Long>> results = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                int index = i;
                results.add(executor.submit(() -> task.run(index)));
            }
            long sum = 0;
            for (Future<Long> result : results) sum += result.get();
            return sum;
        }
    }

    static Object inOne(Callable<Object> task) throws Exception {
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            return executor.submit(task).get();
        }
    }

    static double descend(int depth, double weight, int[] kept) {
        if (depth % 7 == 0) Thread.yield();
        return depth == 0 ? kept[0] : descend(depth - 1, weight * 1.5, new int[] {kept[0] + 1}) + weight + kept[0];
    }

    static long keepsIdentity(int index) {
        Thread self = Thread.currentThread();
        LOCAL.set(index);
        long[] seen = {0};
        ScopedValue.where(SCOPED, 2 * index).run(() -> {
            for (int i = 0; i < 200; i++) {
                Thread.yield();
                if (Thread.currentThread() == self) seen[0] += LOCAL.get() + SCOPED.get();
            }
        });
        return SCOPED.isBound() ? -1 : seen[0];
    }

    static long survivesCollections(int count) throws Exception {
        CountDownLatch parked = new CountDownLatch(count), released = new CountDownLatch(1);
        Await.daemon("collector", () -> {
            parked.await();
            Garbage.throughTwoCollections();
            Garbage.collectAndOverwrite();
            released.countDown();
        });
        return sumOfMany(count, index -> {
            int[] numbers = {index, index + 1};
            parked.countDown();
            released.await();
            return numbers[0] + numbers[1];
        });
    }

    static long handsOver() throws Exception {
        SynchronousQueue<Integer> queue = new SynchronousQueue<>();
        return sumOfMany(20, index -> {
            long sum = 0;
            for (int i = 0; i < 500; i++) {
                if (index % 2 == 0) queue.put(i);
                else sum += queue.take();
            }
            return sum;
        });
    }

    static long readsSockets(int count) throws Exception {
        try (ServerSocket server = new ServerSocket(0, count, InetAddress.getLoopbackAddress())) {
            Await.daemon("server", () -> {
                List<Socket> clients = new ArrayList<>();
                while (clients.size() < count) clients.add(server.accept());
                for (Socket client : clients) {
                    client.getOutputStream().write(7);
                    client.close();
                }
            });
            return sumOfMany(count, index -> {
                try (Socket socket = new Socket(server.getInetAddress(), server.getLocalPort());
                        InputStream in = socket.getInputStream()) {
                    return in.read();
                }
            });
        }
    }

    static List<String> ownFrames(StackTraceElement[] trace) {
        return Arrays.stream(trace).filter(frame -> frame.getClassName().startsWith("virtual."))
                .map(frame -> frame.getMethodName().replaceAll("\\$.*", "")).toList();
    }

    static void parkForever() {
        while (!Thread.interrupted()) LockSupport.park();
    }

    static void spin(AtomicInteger state) {
        for (state.set(1); state.get() == 1; ) Thread.onSpinWait();
    }

    static int overflow(int depth) {
        return overflow(depth + 1) + 1;
    }

    public static void main(String[] args) throws Exception {
        Check.once("sleeping", () -> sumOfMany(5000, index -> {
            Thread.sleep(index % 20);
            return Thread.currentThread().isVirtual() ? index : -1;
        }));
        Check.once("frames", () -> sumOfMany(300, index -> (long) descend(index % 60, 1, new int[] {index})));
        Check.once("identity", () -> sumOfMany(100, Scheduling::keepsIdentity));
        Check.once("collections", () -> survivesCollections(3000));
        Check.once("handing over", Scheduling::handsOver);
        Check.once("sockets", () -> readsSockets(30));
        Check.once("own trace", () -> inOne(() -> ownFrames(new Throwable().getStackTrace())));
        Check.once("own walk", () -> inOne(() -> StackWalker.getInstance().walk(frames -> frames.toList().getLast().getMethodName())));
        Check.once("overflow", () -> inOne(() -> {
            try {
                return overflow(0);
            } catch (StackOverflowError e) {
                return "caught";
            }
        }));

        Thread parked = Await.state(Thread.startVirtualThread(Scheduling::parkForever), Thread.State.WAITING);
        Check.once("trace when parked", () -> ownFrames(parked.getStackTrace()));
        parked.interrupt();
        parked.join();
        Check.once("trace when ended", () -> parked.getStackTrace().length);

        AtomicInteger state = new AtomicInteger();
        Thread spinning = Thread.startVirtualThread(() -> spin(state));
        while (state.get() == 0) Thread.sleep(1);
        Check.once("trace when running", () -> ownFrames(spinning.getStackTrace()));
        System.gc();
        state.set(2);
        spinning.join();

        Thread.ofVirtual().uncaughtExceptionHandler((thread, e) -> Check.print("uncaught", e))
                .start(() -> { throw new IllegalStateException("from a virtual thread"); }).join();
    }
}
