package bytecode;

import static support.Primitive.INT;

import java.util.concurrent.TimeUnit;
import support.Check;
import support.Kernels;

/** tableswitch and lookupswitch at each alignment and at the ends of the int range, and javac's uses of them. */
public class Switches {
    private static final String TARGETS =
            ", a:, iconst_1, goto end, b:, iconst_2, goto end, c:, iconst_3, goto end, other:, iconst_4, end:";
    private static final String[] SWITCHES = {
        "tableswitch 0 other a b c", "tableswitch -2 other a other b c a", "tableswitch 7 a b c other",
        "tableswitch 2147483645 other a b c", "tableswitch -2147483648 other a b c",
        "tableswitch -130 other" + " a b c".repeat(130),
        "lookupswitch other -2147483648 a 0 b 2147483647 c", "lookupswitch other 1 a 2 b 3 c",
        "lookupswitch other -32768 a -129 b -7 c -1 a 5 b 10 c 64 a 128 b 641 c 65536 a 305419896 b 1073741824 c",
    };

    static int fallThrough(int key) {
        int result = 0;
        switch (key % 9) {
            case 0: result += 1;
            case 1: result += 10; break;
            default: result += 100;
            case 4: result += 1000;
            case 5: return -result;
            case 7: result = key;
        }
        return result;
    }

    /** "Aa" and "BB" have the same hash code. */
    static int onString(String key) {
        return switch (key) {
            case "Aa" -> 1;
            case "BB" -> 2;
            case "", "other" -> 3;
            default -> 4;
        };
    }

    static int onEnum(TimeUnit unit) {
        return switch (unit) {
            case SECONDS, MINUTES -> 1;
            case DAYS -> 2;
            default -> unit.ordinal() * 10;
        };
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < SWITCHES.length; i++) {
            Kernels kernels = new Kernels(INT, INT);
            for (int padding = 0; padding < 4; padding++) {
                kernels.add("nop,".repeat(padding) + "iload 0," + SWITCHES[i] + TARGETS);
                kernels.add(INT.pushEdge(padding) + SWITCHES[i] + TARGETS);
            }
            kernels.add("iload 0, iload 0," + SWITCHES[i] + TARGETS + ", iadd");
            kernels.check("switch " + i);
        }
        new Kernels(INT, INT)
                .add("iload 0, lookupswitch only, only:, iload 0")
                .add("iload 0, tableswitch 1 no yes, yes:, iconst_1, ireturn, no:, iconst_0")
                .add("again:, iinc 0 1, iload 0, bipush 7, iand, tableswitch 1 out again again again, out:, iload 0")
                .add("again:, iinc 0 1, iload 0, bipush 7, iand, lookupswitch again 3 out, out:, iload 0")
                .check("empty, single and backward");

        String[] keys = {"Aa", "BB", "C#", "", "other", null};
        Check.range("fall through", Check.ROUNDS, Switches::fallThrough);
        Check.range("strings", Check.ROUNDS, i -> onString(keys[i % keys.length]));
        Check.range("enums", Check.ROUNDS, i -> onEnum(TimeUnit.values()[i % 7]));
    }
}
