package bytecode;

import java.util.function.IntUnaryOperator;
import support.Assembler;
import support.Check;

/** jsr, jsr_w, ret and wide ret, as compilers used them before Java 6. */
public class Subroutines {
    static void check(String label, String body) throws Exception {
        IntUnaryOperator method = new Assembler("version 49, class public Old implements "
                + "java/util/function/IntUnaryOperator, method public applyAsInt (I)I," + body).instantiate("Old");
        Check.range(label, Check.ROUNDS, method::applyAsInt);
    }

    public static void main(String[] args) throws Exception {
        check("from two places", """
                jsr triple, iinc 1 1, jsr triple, iload 1, ireturn
                triple:, astore 2, iload 1, iconst_3, imul, istore 1, ret 2
                """);
        check("nested", """
                jsr outer, jsr outer, iload 1, ireturn
                outer:, astore 2, jsr inner, iload 1, ineg, istore 1, jsr inner, ret 2
                inner:, astore 3, iinc 1 7, ret 3
                """);
        check("with operands on the stack", """
                iload 1, i2l, iload 1, jsr add, i2l, lmul, l2i, ireturn
                add:, astore 2, iconst_5, iadd, ret 2
                """);
        check("as finally", """
                catch any start end failed
                start:, bipush 100, iload 1, iconst_3, irem, idiv, istore 2, end:, jsr cleanup, iload 2, ireturn
                failed:, astore 2, jsr cleanup, aload 2, athrow
                cleanup:, astore 3, iload 1, iconst_1, iand, ifeq done, iconst_m1, ireturn, done:, ret 3
                """);
        check("in a long loop", """
                iconst_0, istore 2, iload 1, ifne loop, ldc int 100000, istore 1, goto test
                loop:, iload 1, bipush 7, iand, istore 1
                test:, iload 1, ifle done, jsr step, goto test
                done:, iload 2, ireturn
                step:, astore 3, iload 2, iload 1, iadd, istore 2, iinc 1 -1, ret 3
                """);
        check("wide ret", "jsr bump, iload 1, ireturn, bump:, astore 300, iinc 1 9, ret 300");
        check("jsr_w", "jsr bump, iload 1, ireturn," + "nop,".repeat(33_000)
                + "aconst_null, athrow, bump:, astore 2, iinc 1 9, ret 2");
    }
}
