package compiler;

import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import support.Assembler;
import support.Check;

/** The smallest case of each fault that generated programs, or a reading of the JIT, have turned up. */
public class FoundFaults {
    public static int loads;

    static int readsNullTwice(int i) {
        int[] none = null;
        return none.length + none[i & 3];
    }

    /** Counts the classes that it is asked for, in a field that the assembled code has just read. */
    static IntUnaryOperator withCountingLoader(String body) throws Exception {
        byte[] bytes = new Assembler("class public Counted implements java/util/function/IntUnaryOperator,"
                + "method public applyAsInt (I)I," + body).classFile("Counted");
        var loader = new ClassLoader(FoundFaults.class.getClassLoader()) {
            final Class<?> counted = defineClass("Counted", bytes, 0, bytes.length);

            @Override
            public Class<?> loadClass(String name) throws ClassNotFoundException {
                loads++;
                return super.loadClass(name);
            }
        };
        return (IntUnaryOperator) loader.counted.getConstructor().newInstance();
    }

    public static void main(String[] args) throws Exception {
        Check.hot("code after a null constant is used", () -> readsNullTwice(1));

        IntUnaryOperator resolves = withCountingLoader("""
                getstatic compiler/FoundFaults loads I
                iconst_1, iconst_1, multianewarray [[Ljava/util/BitSet; 2, pop
                getstatic compiler/FoundFaults loads I, isub, ireturn
                method public hashCode ()I, getstatic compiler/FoundFaults loads I, ireturn
                """);
        resolves.hashCode(); // so that the field is resolved when count=0 compiles the other method
        Check.once("multianewarray runs a class loader", () -> resolves.applyAsInt(0));

        UnaryOperator<Object> joins = new Assembler("""
                class public Joins implements java/util/function/UnaryOperator
                method public apply (Ljava/lang/Object;)Ljava/lang/Object;
                aload 1, ifnull other, aconst_null, astore 1, goto join
                other:, nop
                join:, aload 1, checkcast java/lang/Error, athrow
                """).instantiate("Joins");
        try {
            joins.apply(null);
        } catch (NullPointerException e) {
            Check.print("a parameter assigned on the first of two paths", e.getMessage());
        }
    }
}
