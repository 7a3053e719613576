package exceptions;

import support.Check;

/** How a NullPointerException's message names parameters, locals, deep expressions and types. */
public class NullPointerOrigins {
    NullPointerOrigins next;
    NullPointerOrigins[] children = new NullPointerOrigins[200];
    static int[] indices = {1};

    static int index() {
        return 1;
    }

    void unchanged(long wide, String text) {
        text.trim();
    }

    static void reassigned(String text) {
        text = null;
        text.trim();
    }

    static void reassignedOnOnePath(boolean assigns, String text) {
        if (assigns) {
            text = null;
        }
        text.trim();
    }

    static void reassignedLaterInLoop(String text) {
        for (int i = 0; i < 2; i++) {
            text.trim();
            text = null;
        }
    }

    static void inHandler(String text) {
        text = null;
        try {
            throw new IllegalStateException();
        } catch (IllegalStateException e) {
            text.trim();
        }
    }

    void incrementedIndex(int index) {
        index++;
        children[index].next = null;
    }

    void manyTypes(Object a, String[] b, StringBuilder c, Integer d, boolean[][] e) {}

    static void check(Check.Action action) {
        try {
            action.run();
        } catch (Throwable e) {
            System.out.println(e.getMessage());
        }
    }

    public static void main(String[] args) {
        NullPointerOrigins ring = new NullPointerOrigins();
        ring.next = ring;
        check(() -> ring.unchanged(1, null));
        check(() -> reassigned(""));
        check(() -> reassignedOnOnePath(false, null));
        check(() -> reassignedLaterInLoop(null));
        check(() -> inHandler(""));
        check(() -> ring.incrementedIndex(1));
        check(() -> ring.next.next.next.next.next.next.children[0].next = null);
        check(() -> ring.next.next.next.children[150].next = null);
        check(() -> ring.children[indices[0]].next = null);
        check(() -> ring.children[index()].next = null);
        check(() -> ring.children[index() + 1].next = null);
        check(() -> new NullPointerOrigins().children[0].next = null);
        check(() -> (new String[1])[0].trim());
        int[][][][][][][] deep = new int[1][1][1][1][1][1][];
        check(() -> deep[0][0][0][0][0][0][0]++);
        check(() -> ring.children[0].manyTypes(null, null, null, null, null));
        check(() -> ((StringBuilder) null).append(""));
        check(() -> ((int[]) null).clone());
        check(() -> ((long[]) null)[0]++);
        check(() -> { String copy; (copy = System.getProperty("no such property")).trim(); });
    }
}
