package optimizations;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;

/** A fence keeps its object alive, though nothing else uses it, and so does a fence on what holds the object. */
public class ReachabilityFences {
    record Holder(Object content) {}

    static WeakReference<Object> watched;

    static boolean survives(boolean collects) {
        if (collects) System.gc();
        return watched.get() != null;
    }

    static boolean fenced(boolean collects) {
        Object object = new int[1];
        watched = new WeakReference<>(object);
        try {
            return survives(collects);
        } finally {
            Reference.reachabilityFence(object);
        }
    }

    static boolean fencedThroughHolder(boolean collects) {
        Holder holder = new Holder(new int[1]);
        watched = new WeakReference<>(holder.content());
        boolean result = survives(collects);
        Reference.reachabilityFence(holder);
        return result;
    }

    public static void main(String[] arguments) {
        int survivors = 0;
        for (int i = 0; i < 100_000; i++) {
            boolean collects = i < 2 || i % 20_000 == 19_999;
            if (fenced(collects)) survivors++;
            if (fencedThroughHolder(collects)) survivors++;
        }
        System.out.println(survivors);
    }
}
