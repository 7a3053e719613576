package bytecode;

import static support.Primitive.DOUBLE;
import static support.Primitive.FLOAT;
import static support.Primitive.INT;
import static support.Primitive.LONG;

import java.util.ArrayList;
import java.util.List;
import support.Kernels;
import support.Primitive;

/** Every form of pop, dup and swap (JVMS 6.5), on constants, locals and computed values of each type. */
public class StackShuffles {
    /** The opcode; the category of each operand, deepest first; and which operands it leaves. */
    private static final String[] FORMS = {
        "pop 11 0", "pop2 111 0", "pop2 12 0", "swap 11 10", "dup 1 00", "dup_x1 11 101", "dup_x2 111 2012",
        "dup_x2 21 101", "dup2 11 0101", "dup2 2 00", "dup2_x1 111 12012", "dup2_x1 12 101",
        "dup2_x2 1111 230123", "dup2_x2 112 2012", "dup2_x2 211 12012", "dup2_x2 22 101",
    };
    private static final int DIGEST = 10;

    public static void main(String[] args) throws Exception {
        for (String form : FORMS) {
            String[] parts = form.split(" ");
            Kernels kernels = new Kernels(LONG, INT);
            for (int variant = 0; variant < 12; variant++) {
                kernels.add(body(parts[0], parts[1], parts[2], variant));
            }
            kernels.check(form);
        }
        new Kernels(INT, INT)
                .add("ldc string abc, iload 0, swap, dup_x1, invokevirtual java/lang/String length ()I, iadd, swap,"
                        + "invokevirtual java/lang/String hashCode ()I, ixor")
                .add("iconst_1, newarray int, dup, iconst_0, dup2, iaload, iload 0, iadd, dup_x2, iastore, swap,"
                        + "iconst_0, iaload, imul")
                .add("iload 0, new java/lang/Integer, dup_x1, swap, invokespecial java/lang/Integer <init> (I)V,"
                        + "invokevirtual java/lang/Integer hashCode ()I")
                .check("references");
    }

    private static String body(String opcode, String categories, String result, int variant) {
        StringBuilder code = new StringBuilder("lconst_0," + LONG.store(DIGEST));
        List<Primitive> types = new ArrayList<>();
        for (int i = 0; i < categories.length(); i++) {
            boolean floating = (variant >> i % 2 & 1) != 0;
            Primitive type = categories.charAt(i) == '1' ? (floating ? FLOAT : INT) : (floating ? DOUBLE : LONG);
            types.add(type);
            String computed = "iload 0, bipush " + (i + 3) + ", imul," + (type == INT ? "" : "i2" + type.prefix + ",");
            code.append(switch ((variant / 4 + i) % 3) {
                case 0 -> type.pushEdge(8 + i);
                case 1 -> computed;
                default -> computed + type.store(2 + 2 * i) + type.load(2 + 2 * i);
            });
        }
        code.append(opcode + ",");
        for (int i = result.length() - 1; i >= 0; i--) {
            int operand = result.charAt(i) - '0';
            Primitive type = types.get(operand);
            // Changing one copy, and the local it came from, must leave the other copy alone.
            code.append(type.prefix + "neg," + type.pushEdge(2) + type.store(2 + 2 * operand) + type.toBits());
            code.append(LONG.load(DIGEST) + "ldc long 1000003, lmul, ladd," + LONG.store(DIGEST));
        }
        return code + LONG.load(DIGEST);
    }
}
