package bytecode;

import static support.Primitive.INT;
import static support.Primitive.LONG;

import support.Kernels;
import support.Primitive;

/** The short, ordinary and wide forms of loads, stores, increments, constants and jumps. */
public class LocalsAndConstants {
    private static final int[] SLOTS = {0, 1, 2, 3, 4, 127, 128, 254, 255, 256, 1000};

    public static void main(String[] args) throws Exception {
        for (Primitive type : Primitive.values()) {
            Kernels kernels = new Kernels(type, type);
            for (int slot : SLOTS) {
                int next = slot + type.slots();
                kernels.add(type.load(0) + type.store(slot) + type.pushEdge(9) + type.store(next) + "nop,"
                        + type.load(slot) + type.load(next) + type.prefix + "sub");
            }
            kernels.check(type.keyword + " locals");
        }

        Kernels references = new Kernels(INT, INT);
        Kernels increments = new Kernels(INT, INT);
        for (int slot : SLOTS) {
            references.add("iload 0, invokestatic java/lang/Integer toString (I)Ljava/lang/String;, astore " + slot
                    + ", aload " + slot + ", invokevirtual java/lang/String hashCode ()I");
            for (int step : new int[] {0, 1, -1, 127, 128, -128, -129, 32767, -32768}) {
                increments.add("iload 0," + INT.store(slot) + INT.load(slot) + "iinc " + slot + " " + step + ","
                        + INT.load(slot) + "ixor");
            }
        }
        references.check("reference locals");
        increments.check("iinc");

        new Kernels(LONG, INT)
                .add("iload 0, i2l, lstore 1, iconst_5, istore 2, iload 2, i2l")
                .add("iload 0, istore 2, dconst_1, dstore 1, dload 1, d2l, lstore 2, lload 2")
                .add("iload 0, i2l, lstore 1, lload 1, fconst_2, fstore 2, fload 2, f2l, ladd")
                .check("overlapping slots");

        constants();

        String far = "nop,".repeat(33_000);
        new Kernels(INT, INT)
                .add("iconst_2, istore 1, top:, iload 0, ifeq end, iinc 0 3," + far
                        + "iinc 1 -1, iload 1, ifle end, goto top, end:, iload 0")
                .check("goto_w");
    }

    private static void constants() throws Exception {
        Kernels kernels = new Kernels(LONG, INT);
        for (String push : ("iconst_m1,iconst_0,iconst_1,iconst_2,iconst_3,iconst_4,iconst_5,bipush -128,bipush 127,"
                + "sipush -32768,sipush 32767,aconst_null").split(",")) {
            kernels.add(push + (push.startsWith("a") ? ", instanceof java/lang/Object" : "") + ", i2l");
        }
        kernels.add("lconst_0").add("lconst_1");
        for (String push : new String[] {"fconst_0,", "fconst_1,", "fconst_2,"}) {
            kernels.add(push + Primitive.FLOAT.toBits());
        }
        kernels.add("dconst_0," + Primitive.DOUBLE.toBits()).add("dconst_1," + Primitive.DOUBLE.toBits());

        StringBuilder pastIndex255 = new StringBuilder("iload 0,");
        for (int i = 0; i < 300; i++) {
            pastIndex255.append("ldc int " + (i * 1_000_003) + (i % 2 == 0 ? ", ixor," : ", iadd,"));
        }
        kernels.add(pastIndex255 + "ldc float 2.5, f2i, iadd, ldc string wide,"
                + "invokevirtual java/lang/String length ()I, iadd, i2l");
        kernels.check("constants and ldc_w");
    }
}
