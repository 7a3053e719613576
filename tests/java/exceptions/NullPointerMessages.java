package exceptions;

import java.util.List;
import support.Check;

/** The message of a NullPointerException says what failed and where the null came from. */
public class NullPointerMessages {
    static NullPointerMessages nothing;
    static int[][] rows = new int[3][];

    NullPointerMessages next;
    long wide;

    static String none(int a, String b, long[] c) {
        return null;
    }

    int throughThis() {
        return next.next.hashCode();
    }

    static void parameter(double first, List<String> items) {
        items.add(0, "x");
    }

    static void check(Check.Action action) {
        Check.hot("message", () -> {
            try {
                action.run();
                return "nothing thrown";
            } catch (NullPointerException e) {
                return e.getMessage();
            }
        });
    }

    public static void main(String[] args) {
        check(() -> nothing.wide++);
        check(() -> nothing.next = null);
        check(() -> new NullPointerMessages().throughThis());
        check(() -> none(1, "", null).length());
        check(() -> parameter(1, null));
        check(() -> rows[1][0] = 1);
        check(() -> { int index = 2; int length = rows[index].length; });
        check(() -> { Object[] local = null; Object element = local[0]; });
        check(() -> { byte[] local = null; local[0] = 1; });
        check(() -> { synchronized (nothing) { rows[0] = null; } });
        check(() -> { throw null; });
        check(() -> { Integer boxed = null; int unboxed = boxed; });
        check(() -> ((String) (Object) nothing).trim());
        check(() -> (args.length == 0 ? nothing : null).toString());
        check(() -> { throw new NullPointerException(); });
        check(() -> System.arraycopy(null, 0, rows, 0, 0));
    }
}
