package bytecode;

import java.util.function.IntUnaryOperator;
import support.Assembler;
import support.Check;

/** Valid code that javac never emits. */
public class UnusualShapes {
    /** Calls the method often with small arguments, and a fresh copy of it once with a large one. */
    static void check(String label, String body) throws Exception {
        String source = "class public Shape implements java/util/function/IntUnaryOperator,"
                + "method public applyAsInt (I)I," + body;
        IntUnaryOperator often = new Assembler(source).instantiate("Shape");
        Check.range(label, Check.ROUNDS, i -> often.applyAsInt(i % 10));
        IntUnaryOperator once = new Assembler(source).instantiate("Shape");
        Check.once(label + ", long", () -> once.applyAsInt(50_001));
    }

    public static void main(String[] args) throws Exception {
        check("loop with two entries", """
                iconst_1, istore 2, iload 1, iconst_1, iand, ifne second
                first:, iload 2, iconst_3, imul, istore 2
                second:, iload 2, iload 1, iadd, istore 2, iinc 1 -1, iload 1, ifgt first
                iload 2, ireturn
                """);
        check("loop at offset zero", "top:, iinc 1 -3, iload 1, ifgt top, iload 1, ireturn");
        check("loop tested at the bottom", """
                iconst_0, istore 2, goto test
                body:, iload 2, iload 1, iadd, istore 2, iinc 1 -1
                test:, iload 1, ifgt body, iload 2, ireturn
                """);
        check("loop state on the operand stack", """
                ldc string kept, dconst_1, iconst_1, iconst_2
                top:, swap, iload 1, iadd, dup2_x2, pop2, dconst_1, dadd, dup2_x2, pop2, iinc 1 -1, iload 1, ifgt top
                isub, istore 2, d2i, swap, invokevirtual java/lang/String length ()I, iadd, iload 2, ixor, ireturn
                """);
        check("uninitialised object across a loop", """
                new java/lang/Integer, dup, iconst_0
                top:, iload 1, iadd, iinc 1 -1, iload 1, ifgt top
                invokespecial java/lang/Integer <init> (I)V, invokevirtual java/lang/Integer intValue ()I, ireturn
                """);
        check("loop through a handler", """
                catch java/lang/ArithmeticException start end retry
                iconst_0, istore 2, goto start
                retry:, pop, iinc 2 2, iinc 1 -7
                start:, iload 2, iload 1, bipush 31, ishr, idiv, end:, ireturn
                """);
        check("falling into a handler", """
                catch java/lang/Throwable start end handler
                start:, iconst_1, iload 1, iconst_1, iand, idiv, pop, end:, aconst_null
                handler:, instanceof java/lang/ArithmeticException, ireturn
                """);
        check("exception discards the operands", """
                catch any start end handler
                lconst_1, iload 1, start:, iconst_2, iload 1, iconst_2, irem, idiv, end:, ireturn
                handler:, pop, iconst_m1, ireturn
                """);
        check("slot with a different type on each path", """
                iload 1, iconst_1, iand, ifeq text, dconst_1, dstore 2, goto join
                text:, ldc string x, astore 2
                join:, iinc 1 -1, iload 1, bipush 7, if_icmpgt join, iload 1, ireturn
                """);
        check("this overwritten in a synchronized method", """
                aload 0, iload 1, invokevirtual Shape locked (I)I
                aload 0, invokestatic java/lang/Thread holdsLock (Ljava/lang/Object;)Z, iadd, ireturn
                method synchronized locked (I)I
                iconst_0, istore 0, top:, iinc 0 2, iinc 1 -1, iload 1, ifgt top, iload 0, ireturn
                """);
        check("monitors released out of order", """
                aload 0, monitorenter, ldc string lock, monitorenter, aload 0, monitorexit
                aload 0, invokestatic java/lang/Thread holdsLock (Ljava/lang/Object;)Z
                ldc string lock, monitorexit, iload 1, iadd, ireturn
                """);
        check("narrow results are truncated", """
                iload 1, sipush 12345, imul, istore 1
                iload 1, invokestatic Shape z (I)Z, iload 1, invokestatic Shape b (I)B, iadd
                iload 1, invokestatic Shape c (I)C, iadd, iload 1, invokestatic Shape s (I)S, iadd, ireturn
                method static z (I)Z, iload 0, ireturn
                method static b (I)B, iload 0, ireturn
                method static c (I)C, iload 0, ireturn
                method static s (I)S, iload 0, ireturn
                """);
        check("narrow stores are truncated", """
                iload 1, sipush 12345, imul, istore 1
                iload 1, putstatic Shape z Z, aload 0, iload 1, putfield Shape b B, iload 1, putstatic Shape c C
                iconst_1, newarray boolean, dup, iconst_0, iload 1, bastore, iconst_0, baload
                iconst_1, newarray byte, dup, iconst_0, iload 1, bastore, iconst_0, baload, iadd
                getstatic Shape z Z, iadd, aload 0, getfield Shape b B, iadd, getstatic Shape c C, iadd, ireturn
                field static z Z, field b B, field static c C
                """);
        check("branches to the next instruction", """
                iload 1, ifeq a, a:, goto b, b:, aload 0, ifnull c, c:, aload 0, ifnonnull d
                d:, aload 0, aconst_null, if_acmpeq e, e:, aload 0, dup, if_acmpne f, f:, iload 1, ireturn
                """);
        check("comparison result used twice", """
                iload 1, i2l, ldc long 5, lcmp, dup, ifge done, ineg, iconst_3, imul, done:, ireturn
                """);
        check("branch between a comparison and its test", """
                iload 1, iconst_3, iand, dup, ifeq test, pop, iload 1, i2f, fconst_2, fcmpl
                test:, ifgt yes, iconst_0, ireturn, yes:, iconst_1, ireturn
                """);
    }
}
