// flags: -Xmx128m -XX:SoftRefLRUPolicyMSPerMB=1
package memory;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.util.List;
import java.util.stream.Stream;
import support.Check;

/** With these options a soft reference lasts 128 ms at most after its last use, as counted at collections. */
public class SoftReferencesAge {
    static final int COUNT = 100;

    static List<SoftReference<byte[]>> many(ReferenceQueue<byte[]> queue) {
        return Stream.generate(() -> new SoftReference<>(new byte[1000], queue)).limit(COUNT).toList();
    }

    static long left(List<SoftReference<byte[]>> references) {
        return references.stream().filter(reference -> !reference.refersTo(null)).count();
    }

    public static void main(String[] args) throws Exception {
        ReferenceQueue<byte[]> queue = new ReferenceQueue<>();
        List<SoftReference<byte[]>> idle = many(queue), used = many(null), alsoStrong = many(null);
        List<byte[]> strong = alsoStrong.stream().map(SoftReference::get).toList();
        // Enough uses that compiled code makes the later ones.
        for (int round = 0; round < 4; round++) {
            Thread.sleep(150);
            for (int i = 0; i < 10; i++) used.forEach(SoftReference::get);
            System.gc();
        }
        Check.print("idle", left(idle));
        Check.print("in use", left(used));
        Check.print("idle but strongly held", left(alsoStrong) + " of " + strong.size());
        int enqueued = 0;
        while (enqueued < COUNT && queue.remove(5000) != null) enqueued++;
        Check.print("enqueued", enqueued);
    }
}
