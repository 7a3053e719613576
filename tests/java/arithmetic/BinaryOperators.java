package arithmetic;

import support.Kernels;
import support.Primitive;

/** Every binary opcode on every pair of edge values, with each operand a variable or a constant. */
public class BinaryOperators {
    public static void main(String[] args) throws Exception {
        for (Primitive type : Primitive.values()) {
            for (String operator : new String[] {"add", "sub", "mul", "div", "rem"}) {
                check(type.prefix + operator, type, type);
            }
        }
        for (Primitive type : new Primitive[] {Primitive.INT, Primitive.LONG}) {
            for (String operator : new String[] {"and", "or", "xor"}) {
                check(type.prefix + operator, type, type);
            }
            for (String operator : new String[] {"shl", "shr", "ushr"}) {
                check(type.prefix + operator, type, Primitive.INT);
            }
        }
    }

    private static void check(String opcode, Primitive left, Primitive right) throws Exception {
        String both = left.load(0) + right.load(left.slots()) + opcode + ",";
        new Kernels(left, left, right)
                .add(both)
                .add(both + left.store(0) + left.load(0))
                .add(left.load(0) + both + left.prefix + "sub")
                .add(both + right.load(left.slots()) + opcode)
                .check(opcode + " of variables");

        Kernels constantRight = new Kernels(left, left);
        for (int i = 0; i < right.edgeCount; i++) {
            constantRight.add(left.load(0) + right.pushEdge(i) + opcode);
        }
        if (left == right) {
            constantRight.add(left.load(0) + left.load(0) + opcode);
        }
        constantRight.check(opcode + " by a constant");

        Kernels constantLeft = new Kernels(left, right);
        Kernels folded = new Kernels(left, right);
        for (int i = 0; i < left.edgeCount; i++) {
            constantLeft.add(left.pushEdge(i) + right.load(0) + opcode);
            folded.add(left.pushEdge(i) + right.pushEdge((i * 7 + 3) % right.edgeCount) + opcode);
        }
        constantLeft.check(opcode + " of a constant");
        // The last edges against 0, 1 and -1 give MIN_VALUE / -1 and division by a constant zero.
        for (int i = 0; i < 9; i++) {
            folded.add(left.pushEdge(left.edgeCount - 1 - i / 3) + right.pushEdge(i % 3) + opcode);
        }
        folded.check(opcode + " of two constants");
    }
}
