package linking;

import java.util.function.IntUnaryOperator;
import support.Assembler;
import support.Check;

/** Type tests and calls stay right in hierarchies far deeper and wider than the tables' usual sizes. */
public class LargeHierarchies {
    private static final int DEPTH = 60;
    private static final int INTERFACES = 300;

    /** Class d overrides every interface's default whose number is a multiple of d, and adds a few interfaces. */
    static String source() {
        StringBuilder source = new StringBuilder("class public C0\n");
        for (int i = 0; i < INTERFACES; i++) {
            source.append("class public interface abstract I" + i)
                    .append(", method public m" + i + " ()I, iconst_0, ireturn\n");
        }
        for (int depth = 1; depth < DEPTH; depth++) {
            source.append("class public C" + depth + " extends C" + (depth - 1) + " implements");
            for (int i = depth; i < INTERFACES; i += DEPTH) {
                source.append(" I" + i);
            }
            for (int i = 0; i < INTERFACES; i += depth) {
                source.append(", method public m" + i + " ()I, bipush " + depth + ", ireturn");
            }
            source.append('\n');
        }
        return source.toString();
    }

    /** Digests what the receiver answers for each interface that it has, and which classes it extends. */
    static String probe(int depth) {
        StringBuilder code = new StringBuilder("class public Probe" + depth + " implements "
                + "java/util/function/IntUnaryOperator, method public applyAsInt (I)I, new C" + depth
                + ", dup, invokespecial C" + depth + " <init> ()V, astore 2, iload 1");
        for (int i = 0; i < INTERFACES; i += 7) {
            code.append(", bipush 31, imul, aload 2, instanceof I" + i + ", ifeq skip" + i)
                    .append(", aload 2, invokeinterface I" + i + " m" + i + " ()I, iadd")
                    .append(", skip" + i + ":, aload 2, instanceof C" + i % DEPTH + ", iadd");
        }
        return code + ", ireturn\n";
    }

    public static void main(String[] args) throws Exception {
        int[] depths = {1, 10, 11, 12, 13, DEPTH - 1};
        StringBuilder source = new StringBuilder(source());
        for (int depth : depths) {
            source.append(probe(depth));
        }
        Assembler classes = new Assembler(source.toString());
        for (int depth : depths) {
            IntUnaryOperator probe = classes.instantiate("Probe" + depth);
            Check.range("depth " + depth, Check.ROUNDS, probe::applyAsInt);
        }
    }
}
