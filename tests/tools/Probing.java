/** Drives the agent in probe.c, whose library has these natives. */
public class Probing {
    static native void printCapabilities();
    static native void tag(Object object, long tag);
    static native void printTagged(Object start);
    static native void printStack();
    static native long freedTags();
    static native void useWatchedField(Node node);
    static native void popAndStop(Thread thread, Throwable exception);

    static volatile boolean isSpinning;

    interface Marked { int FIRST = 1; }

    static class Node implements Marked {
        static Object shared;
        Object next;
        short small = 7;
    }

    static void tagGarbage() {
        for (int i = 1; i <= 100; i++) tag(new Object(), 1000 + i);
    }

    static void spin() {
        while (true) isSpinning = true;
    }

    static void debug() throws Exception {
        useWatchedField(new Node());
        Thread spinner = new Thread(() -> {
            try {
                spin();
            } catch (IllegalStateException stopped) {
                System.out.println("stopped");
            }
        });
        spinner.start();
        while (!isSpinning) Thread.yield();
        popAndStop(spinner, new IllegalStateException());
        spinner.join();
    }

    public static void main(String[] arguments) throws Exception {
        if (arguments.length > 0) {
            debug();
            return;
        }
        printCapabilities();
        Node first = new Node(), second = new Node();
        Object[] array = {null, second};
        first.next = array;
        second.next = "text".repeat(2);
        Node.shared = new int[3];
        Object[] all = {first, array, second, second.next, Node.shared, Node.class};
        for (int i = 0; i < all.length; i++) tag(all[i], i + 1);
        tagGarbage();
        for (int i = 0; i < 200_000; i++) array[0] = new byte[1000]; // so that the tagged objects move
        array[0] = null;
        System.gc();
        printTagged(first);
        for (int i = 0; i < 500 && freedTags() < 100; i++) Thread.sleep(10);
        System.out.println(freedTags() + " freed of " + (100 + all.length));
        printStack();
    }
}
