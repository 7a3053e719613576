package arithmetic;

import static support.Primitive.INT;

import support.Kernels;
import support.Primitive;

/** Every comparison, as a value and fused with every branch, on variables and constants, NaN included. */
public class Comparisons {
    private static final String[] CONDITIONS = {"eq", "ne", "lt", "ge", "gt", "le"};
    private static final String SELECT = " taken, bipush 10, goto joined, taken:, bipush 20, joined:";

    public static void main(String[] args) throws Exception {
        for (String condition : CONDITIONS) {
            check(INT, "if_icmp" + condition);
            check(Primitive.LONG, "lcmp, if" + condition);
            for (String compare : new String[] {"cmpl", "cmpg"}) {
                check(Primitive.FLOAT, "f" + compare + ", if" + condition);
                check(Primitive.DOUBLE, "d" + compare + ", if" + condition);
            }
            // These set the processor's flags, but overflow makes them differ from a test of the result.
            Kernels afterArithmetic = new Kernels(INT, INT, INT).add("iload 0, if" + condition + SELECT);
            for (String opcode : new String[] {"iadd", "isub", "iand", "imul", "ishl"}) {
                afterArithmetic.add("iload 0, iload 1," + opcode + ", if" + condition + SELECT);
            }
            afterArithmetic.check("if" + condition);
        }
        checkValue(Primitive.LONG, "lcmp");
        checkValue(Primitive.FLOAT, "fcmpl");
        checkValue(Primitive.FLOAT, "fcmpg");
        checkValue(Primitive.DOUBLE, "dcmpl");
        checkValue(Primitive.DOUBLE, "dcmpg");
    }

    private static void check(Primitive type, String branch) throws Exception {
        checkOperands(type, branch, branch + SELECT, 4);
    }

    private static void checkValue(Primitive type, String opcode) throws Exception {
        checkOperands(type, opcode, opcode, 1);
    }

    private static void checkOperands(Primitive type, String label, String code, int edgeStride) throws Exception {
        new Kernels(INT, type, type).add(type.load(0) + type.load(type.slots()) + code).check(label);
        Kernels constants = new Kernels(INT, type).add(type.load(0) + type.load(0) + code);
        constants.add(type.load(0) + type.pushEdge(0) + code);
        for (int i = type.edgeCount - 1; i >= 0; i -= edgeStride) {
            constants.add(type.load(0) + type.pushEdge(i) + code);
            constants.add(type.pushEdge(i) + type.load(0) + code);
            constants.add(type.pushEdge(i) + type.pushEdge(i * 3 % type.edgeCount) + code);
        }
        constants.check(label + " with constants");
    }
}
