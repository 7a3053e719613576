// prints with -Xint: kept
// prints with -Xjit:count=0: freed
package frames;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** System.gc() also frees what compiled code no longer needs on other threads, if they are waiting. */
public class ArraysOfIdleThreads {
    static class Worker extends Thread {
        volatile WeakReference<byte[]> watched;

        @Override
        public void run() {
            byte[] array = new byte[1 << 20];
            watched = new WeakReference<>(array);
            Thread.yield();
            array[0] = 1;
            while (true) LockSupport.park();
        }
    }

    public static void main(String[] args) {
        List<Worker> workers = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            Worker worker = new Worker();
            worker.setDaemon(true);
            worker.start();
            while (worker.getState() != Thread.State.WAITING) Thread.yield();
            workers.add(worker);
        }
        System.gc();
        workers.removeIf(worker -> worker.watched.get() == null);
        System.out.println(workers.size() > 10 ? "kept" : "freed");
    }
}
