// flags: -Xmx64m -XX:MaxDirectMemorySize=16m
package memory;

import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import support.Await;
import support.Check;

/** The order of weak clearing, finalization and phantom clearing, and what else must not pile up. */
public class Reachability {
    static final int COUNT = 100;
    static final Queue<Phoenix> RISEN = new ConcurrentLinkedQueue<>();

    static class Phoenix {
        final int index;
        final List<String> feathers;

        Phoenix(int index) {
            this.index = index;
            feathers = new ArrayList<>(List.of("feather " + index));
        }

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            RISEN.add(this);
        }
    }

    static class Tagged extends WeakReference<Object> {
        final int[] tag;

        Tagged(Object referent, int tag) {
            super(referent);
            this.tag = new int[] {tag};
        }
    }

    static void resurrection() throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        List<Tagged> weak = new ArrayList<>();
        List<PhantomReference<Object>> phantom = new ArrayList<>();
        for (int i = 0; i < COUNT; i++) {
            Phoenix phoenix = new Phoenix(i);
            weak.add(new Tagged(phoenix, i));
            phantom.add(new PhantomReference<>(phoenix, queue));
        }
        // A stale word in the VM's own frames may keep a few.
        Await.collectingUntil(() -> RISEN.size() > COUNT / 2);
        for (int i = 0; i < 2_000_000; i++) garbage = new int[] {-1};
        Check.print("intact", RISEN.stream().allMatch(each -> each.feathers.get(0).equals("feather " + each.index)));
        Check.print("weak cleared first", RISEN.stream().allMatch(each -> weak.get(each.index).get() == null));
        Check.print("phantom waits", RISEN.stream().allMatch(each -> phantom.get(each.index).refersTo(each)));
        Check.print("tags kept", weak.stream().mapToInt(each -> each.tag[0]).sum());
        Await.collectingUntil(() -> {
            RISEN.clear();
            return phantom.stream().filter(each -> each.refersTo(null)).count() > COUNT / 2;
        });
        Check.print("enqueued", phantom.contains(queue.remove()));
    }

    static Object garbage;

    public static void main(String[] args) throws Exception {
        resurrection();

        // Each of these would pass its limit several times over if nothing were freed.
        String padding = "x".repeat(2000);
        for (int i = 0; i < 100_000; i++) garbage = (padding + i).intern();
        Check.print("interned", garbage == (padding + 99_999).intern());
        for (int i = 0; i < 100; i++) garbage = ByteBuffer.allocateDirect(1 << 20);
        Map<Object, byte[]> cache = new WeakHashMap<>();
        for (int i = 0; i < 1000; i++) {
            cache.put(new Object(), new byte[200_000]);
            if (i % 50 == 0) Await.collectingUntil(() -> cache.size() < 25);
        }
        for (int i = 0; i < 2000; i++) {
            byte[] captured = new byte[100_000];
            Await.daemon("brief", () -> garbage = captured).join();
        }

        Thread[] hogs = new Thread[3];
        java.util.Arrays.setAll(hogs, i -> Await.daemon("hog", () -> {
            for (int round = 0; round < 5; round++) {
                try {
                    garbage = new byte[100 << 20];
                    Check.print("allocated beyond the limit", round);
                } catch (OutOfMemoryError e) {
                    garbage = e;
                }
            }
        }));
        for (Thread hog : hogs) hog.join();
        Check.print("on other threads", garbage);
    }
}
