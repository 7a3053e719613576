package arithmetic;

import static support.Primitive.DOUBLE;
import static support.Primitive.FLOAT;
import static support.Primitive.INT;
import static support.Primitive.LONG;

import support.Kernels;
import support.Primitive;

/** Every conversion and negation, alone and followed by each other, on variables and constants. */
public class Conversions {
    record Unary(String opcode, Primitive from, Primitive to) {}

    private static final Unary[] UNARIES = {
        new Unary("i2l", INT, LONG), new Unary("i2f", INT, FLOAT), new Unary("i2d", INT, DOUBLE),
        new Unary("l2i", LONG, INT), new Unary("l2f", LONG, FLOAT), new Unary("l2d", LONG, DOUBLE),
        new Unary("f2i", FLOAT, INT), new Unary("f2l", FLOAT, LONG), new Unary("f2d", FLOAT, DOUBLE),
        new Unary("d2i", DOUBLE, INT), new Unary("d2l", DOUBLE, LONG), new Unary("d2f", DOUBLE, FLOAT),
        new Unary("i2b", INT, INT), new Unary("i2c", INT, INT), new Unary("i2s", INT, INT),
        new Unary("ineg", INT, INT), new Unary("lneg", LONG, LONG),
        new Unary("fneg", FLOAT, FLOAT), new Unary("dneg", DOUBLE, DOUBLE),
    };

    public static void main(String[] args) throws Exception {
        for (Unary first : UNARIES) {
            Kernels alone = new Kernels(first.to, first.from).add(first.from.load(0) + first.opcode);
            for (int i = 0; i < first.from.edgeCount; i++) {
                alone.add(first.from.pushEdge(i) + first.opcode);
            }
            alone.check(first.opcode);

            Kernels chained = new Kernels(LONG, first.from);
            for (Unary second : UNARIES) {
                if (second.from == first.to) {
                    chained.add(first.from.load(0) + first.opcode + "," + second.opcode + "," + second.to.toBits());
                }
            }
            chained.check(first.opcode + " and another");
        }

        // The upper half of a register must not leak from a narrowed long.
        new Kernels(INT, LONG)
                .add("iconst_3, newarray int, lload 0, l2i, iaload")
                .add("lload 0, l2i, iconst_3, iand, newarray byte, arraylength")
                .add("lload 0, l2i, tableswitch -1 other a b a, a:, iconst_1, ireturn,"
                        + "b:, iconst_2, ireturn, other:, iconst_3")
                .add("lload 0, l2i, iconst_1, iushr")
                .add("lload 0, l2i, ifeq zero, iconst_1, ireturn, zero:, iconst_0")
                .check("uses of l2i");
    }
}
