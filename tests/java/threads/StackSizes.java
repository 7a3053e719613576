// flags: -Xlog:disable
package threads;

import support.Check;

/** A thread gets at least the stack it asks for, or does not start. */
public class StackSizes {
    static int descend(int depth) {
        return depth == 0 ? 0 : 1 + descend(depth - 1);
    }

    public static void main(String[] args) throws Exception {
        for (long bytes : new long[] {1, 1L << 31, 1L << 60}) {
            int depth = bytes == 1 ? 100 : 300_000;
            Thread thread = new Thread(null, () -> Check.once("depth", () -> descend(depth)), "sized", bytes);
            Check.once("start with " + bytes, () -> {
                thread.start();
                thread.join();
                return "done";
            });
            Check.print("afterwards", thread.getState());
        }
    }
}
