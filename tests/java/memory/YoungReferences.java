// flags: -Xmx64m
package memory;

import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import support.Check;
import support.Garbage;

/** Short-lived garbage alone, with no System.gc(), settles the references, cleaners and finalizers of new objects. */
public class YoungReferences {
    static final int COUNT = 200;
    static final Queue<Finalizable> finalized = new ConcurrentLinkedQueue<>();

    static final class Finalizable {
        final int[] content;

        Finalizable(int number) {
            content = new int[] {number};
        }

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            finalized.add(this);
        }
    }

    /** Just after a collection, so that none comes between them and makes some of them old. */
    static <T> List<T> many(IntFunction<T> maker) {
        Garbage.throughTwoCollections();
        return IntStream.range(0, COUNT).mapToObj(maker).toList();
    }

    static boolean areEnqueued(List<? extends Reference<?>> references, ReferenceQueue<?> queue) {
        AtomicInteger count = new AtomicInteger();
        return Garbage.until(() -> {
            while (queue.poll() != null) count.incrementAndGet();
            return count.get() == COUNT;
        }) && references.stream().allMatch(reference -> reference.refersTo(null));
    }

    static void dead() {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Check.print("weak", areEnqueued(many(i -> new WeakReference<>(new int[i], queue)), queue));
        Check.print("phantom", areEnqueued(many(i -> new PhantomReference<>(new int[i], queue)), queue));

        Map<Object, Object> map = new WeakHashMap<>();
        many(i -> map.put(new Object(), new int[i]));
        Check.print("weak keys", Garbage.until(map::isEmpty));

        Cleaner cleaner = Cleaner.create();
        AtomicInteger cleaned = new AtomicInteger();
        many(i -> cleaner.register(new Object(), cleaned::incrementAndGet));
        Check.print("cleaners", Garbage.until(() -> cleaned.get() == COUNT));

        List<WeakReference<Object>> watchers = many(i -> new WeakReference<>(new Finalizable(i)));
        Check.print("finalizers", Garbage.until(() -> finalized.size() == COUNT));
        Garbage.throughTwoCollections();
        Check.print("what they revived", finalized.stream().mapToInt(each -> each.content[0]).sum());
        Check.print("weak references to those", watchers.stream().filter(each -> !each.refersTo(null)).count());
        finalized.clear();
    }

    record Watched(Object object, Reference<Object> reference) {
        static Watched weakly(Object object) {
            return new Watched(object, new WeakReference<>(object));
        }
    }

    static void alive() {
        List<Watched> held = many(i -> Watched.weakly(i % 2 == 0 ? new int[i] : new Finalizable(i)));
        List<SoftReference<int[]>> soft = many(i -> new SoftReference<>(new int[] {i}));
        List<String> interned = many(i -> ("young " + i).intern());
        Garbage.throughTwoCollections();
        Check.print("still referred to", held.stream().filter(each -> each.reference.get() == each.object).count());
        Check.print("finalized too soon", finalized.size());
        Check.print("softly held", soft.stream().mapToInt(each -> each.get()[0]).sum());
        Check.print("still interned", IntStream.range(0, COUNT).filter(i -> ("young " + i).intern() == interned.get(i)).count());
        Reference.reachabilityFence(held);
    }

    public static void main(String[] args) {
        dead();
        alive();
    }
}
