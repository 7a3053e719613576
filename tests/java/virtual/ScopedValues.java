// java: 21 25
package virtual;

/** Bindings of scoped values nest, stay with their thread, and are undone even when the stack overflows. */
public class ScopedValues {
    static final ScopedValue<Integer> DEPTH = ScopedValue.newInstance();
    static int wrongValues;

    static void descend(int padding) {
        if (padding > 0) {
            descend(padding - 1);
            return;
        }
        int depth = DEPTH.get();
        try {
            ScopedValue.where(DEPTH, depth + 1).run(() -> descend(depth % 5));
        } finally {
            if (DEPTH.get() != depth) wrongValues++;
        }
    }

    static void overflow() {
        for (int padding = 0; padding < 20; padding++) {
            try {
                descend(padding);
            } catch (StackOverflowError expected) {
                System.out.print(DEPTH.get());
            }
        }
        System.out.println(" wrong: " + wrongValues);
    }

    public static void main(String[] args) throws Exception {
        Thread thread = Thread.ofVirtual().start(() -> ScopedValue.where(DEPTH, 1).run(() -> {
            Thread.yield();
            ScopedValue.where(DEPTH, 2).run(() -> System.out.println(DEPTH.get()));
            overflow();
        }));
        thread.join();
        System.out.println(DEPTH.isBound());
        ScopedValue.where(DEPTH, 3).run(ScopedValues::overflow);
    }
}
