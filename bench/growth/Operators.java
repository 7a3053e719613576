package growth;

import java.util.function.IntUnaryOperator;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Writes and loads classes whose one method is a row of steps, each with a branch and a short loop. */
final class Operators extends ClassLoader implements Opcodes {
    static final int STEP_BYTES = 36;

    private static final int VALUE = 1;
    private static final int COUNTER = 2;

    /** What an operator of so many steps computes. */
    static int apply(int steps, int value) {
        for (int step = 0; step < steps; step++) {
            if ((value & 4) != 0) {
                value ^= step;
            }
            for (int counter = 2; counter > 0; counter--) {
                value = value * 31 + counter;
            }
        }
        return value;
    }

    static byte[] classFile(String name, int steps) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        writer.visit(V17, ACC_PUBLIC, name, null, "java/lang/Object",
                new String[] {"java/util/function/IntUnaryOperator"});

        MethodVisitor constructor = writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
        constructor.visitVarInsn(ALOAD, 0);
        constructor.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
        constructor.visitInsn(RETURN);
        constructor.visitMaxs(0, 0);

        MethodVisitor code = writer.visitMethod(ACC_PUBLIC, "applyAsInt", "(I)I", null, null);
        for (int step = 0; step < steps; step++) {
            writeBranch(code, step);
            writeLoop(code);
        }
        code.visitVarInsn(ILOAD, VALUE);
        code.visitInsn(IRETURN);
        code.visitMaxs(0, 0);
        return writer.toByteArray();
    }

    private static void writeBranch(MethodVisitor code, int step) {
        Label end = new Label();
        code.visitVarInsn(ILOAD, VALUE);
        code.visitIntInsn(SIPUSH, 4);
        code.visitInsn(IAND);
        code.visitJumpInsn(IFEQ, end);
        code.visitVarInsn(ILOAD, VALUE);
        code.visitIntInsn(SIPUSH, step);
        code.visitInsn(IXOR);
        code.visitVarInsn(ISTORE, VALUE);
        code.visitLabel(end);
    }

    private static void writeLoop(MethodVisitor code) {
        Label test = new Label();
        Label end = new Label();
        code.visitIntInsn(SIPUSH, 2);
        code.visitVarInsn(ISTORE, COUNTER);
        code.visitLabel(test);
        code.visitVarInsn(ILOAD, COUNTER);
        code.visitJumpInsn(IFLE, end);
        code.visitVarInsn(ILOAD, VALUE);
        code.visitIntInsn(SIPUSH, 31);
        code.visitInsn(IMUL);
        code.visitVarInsn(ILOAD, COUNTER);
        code.visitInsn(IADD);
        code.visitVarInsn(ISTORE, VALUE);
        code.visitIincInsn(COUNTER, -1);
        code.visitJumpInsn(GOTO, test);
        code.visitLabel(end);
    }

    IntUnaryOperator load(byte[] classFile) throws ReflectiveOperationException {
        return (IntUnaryOperator) defineClass(null, classFile, 0, classFile.length).getConstructor().newInstance();
    }

    /** Times the loading of so many operators, and so many calls of each. */
    static void time(int classes, int steps, int calls) throws ReflectiveOperationException {
        byte[][] classFiles = new byte[classes][];
        for (int i = 0; i < classes; i++) {
            classFiles[i] = classFile("Operator" + i, steps);
        }
        long expected = 0;
        for (int call = 0; call < calls; call++) {
            expected += (long) classes * apply(steps, call);
        }

        Stopwatch stopwatch = new Stopwatch();
        Operators loader = new Operators();
        long sum = 0;
        for (byte[] classFile : classFiles) {
            IntUnaryOperator operator = loader.load(classFile);
            for (int call = 0; call < calls; call++) {
                sum += operator.applyAsInt(call);
            }
        }
        stopwatch.stop(sum, expected);
    }
}
