// flags: -Xmx64m
package memory;

import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import support.Check;

/** Weak, soft and phantom references, cleaners and finalizers. The VM's own frames may keep a stray few. */
public class References {
    private static final int COUNT = 200;
    private static final int MOST = 190;

    static final AtomicInteger FINALIZED = new AtomicInteger();

    static class Finalizable {
        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            FINALIZED.incrementAndGet();
        }
    }

    static boolean reachesMost(IntSupplier count) throws InterruptedException {
        for (int attempt = 0; attempt < 100 && count.getAsInt() < MOST; attempt++) {
            System.gc();
            Thread.sleep(10);
        }
        return count.getAsInt() >= MOST;
    }

    static int cleared(List<? extends Reference<Object>> references) {
        return (int) references.stream().filter(reference -> reference.refersTo(null)).count();
    }

    public static void main(String[] args) throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        List<Reference<Object>> weak = new ArrayList<>();
        List<Reference<Object>> phantom = new ArrayList<>();
        List<Reference<Object>> soft = new ArrayList<>();
        Cleaner cleaner = Cleaner.create();
        AtomicInteger cleaned = new AtomicInteger();
        for (int i = 0; i < COUNT; i++) {
            weak.add(new WeakReference<>(new Object()));
            phantom.add(new PhantomReference<>(new Object(), queue));
            soft.add(new SoftReference<>(new byte[1000]));
            cleaner.register(new Object(), cleaned::incrementAndGet);
            new Finalizable();
        }
        Object strong = new Object();
        Reference<Object> toStrong = new WeakReference<>(strong);

        AtomicInteger enqueued = new AtomicInteger();
        Check.print("weak cleared", reachesMost(() -> cleared(weak)));
        Check.print("phantom enqueued", reachesMost(() -> {
            while (queue.poll() != null) enqueued.incrementAndGet();
            return enqueued.get();
        }));
        Check.print("phantom cleared", cleared(phantom) >= MOST);
        Check.print("cleaned", reachesMost(cleaned::get));
        Check.print("finalized", reachesMost(FINALIZED::get));
        Check.print("strong kept", toStrong.get() == strong);
        Check.print("soft cleared while memory is plentiful", cleared(soft));

        List<Reference<Object>> cache = new ArrayList<>();
        for (int i = 0; i < COUNT; i++) {
            cache.add(new SoftReference<>(new byte[1 << 20]));
        }
        Check.print("soft cleared when memory is short", cleared(cache) > COUNT / 2);
    }
}
