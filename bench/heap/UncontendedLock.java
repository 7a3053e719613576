package heap;

import harness.Benchmark;
import java.util.Arrays;

/** One thread takes a lock again and again. The first argument says if it is `fresh` or was once `waited` on. */
public final class UncontendedLock extends Benchmark {
    private static final int ENTRIES = 1_000_000;

    private long count;

    UncontendedLock() {
        super("UncontendedLock", ENTRIES);
    }

    private synchronized void add() {
        count++;
    }

    @Override
    protected long iterate() {
        count = 0;
        while (count < ENTRIES) {
            add();
        }
        return count;
    }

    public static void main(String[] args) throws Exception {
        UncontendedLock lock = new UncontendedLock();
        if (args[0].equals("waited")) {
            synchronized (lock) {
                lock.wait(1);
            }
        } else if (!args[0].equals("fresh")) {
            throw new IllegalArgumentException("say fresh or waited, not " + args[0]);
        }
        lock.run(Arrays.copyOfRange(args, 1, args.length));
    }
}
