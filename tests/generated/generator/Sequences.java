package generator;

import static generator.Types.*;
import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Type.*;

import generator.Code.Local;
import java.util.List;
import org.objectweb.asm.Type;
import sun.misc.Unsafe;
import world.LongArrays;

/** Declares the long sequences that a loop indexes: arrays, rows, buffers, memory for Unsafe, and strings. */
final class Sequences {
    /** Its elements are reached by pushing the base and an index, and then running {@code locate}. */
    record Sequence(Type element, Runnable base, Runnable locate, Runnable load, Runnable store, Runnable length) {
        void load(Runnable index) {
            address(index);
            load.run();
        }

        void store(Runnable index, Runnable value) {
            address(index);
            value.run();
            store.run();
        }

        private void address(Runnable index) {
            base.run();
            index.run();
            locate.run();
        }
    }

    private static final String LONG_ARRAYS = "world/LongArrays";
    private static final Type BUFFER = getObjectType("java/nio/ByteBuffer");
    private static final Type UNSAFE = getType(Unsafe.class);
    private static final Type STRING = getType(String.class);
    private static final Runnable NOTHING = () -> { };

    private final Code code;
    private final Dice dice;

    Sequences(Code code) {
        this.code = code;
        dice = code.dice;
    }

    /** Takes its value from the stack. Other statements must not see it, as they count on short arrays. */
    private Local hidden(Type type) {
        Local local = code.declare(type, true);
        code.locals.remove(local);
        return local;
    }

    /** Declares what that method of {@link LongArrays} gives. */
    Local fetch(String method, Type type, int number) {
        code.out.visitLdcInsn(type);
        code.push(number);
        code.invokeStatic(LONG_ARRAYS, method, "(Ljava/lang/Class;I)Ljava/lang/Object;");
        code.out.visitTypeInsn(CHECKCAST, type.getInternalName());
        return hidden(type);
    }

    /** Declares an int that that method of {@link LongArrays} draws anew in each call. */
    Local draw(String method, int... arguments) {
        for (int argument : arguments) code.push(argument);
        code.invokeStatic(LONG_ARRAYS, method, "(" + "I".repeat(arguments.length) + ")I");
        return code.declare(INT_TYPE, true);
    }

    /** Declares an int that never changes, though no compiler can know that. */
    Local opaque(int value) {
        code.pushVariants(INT_TYPE, value);
        return code.declare(INT_TYPE, true);
    }

    /** In the last rounds, it may take one of the bad values. */
    Local spoil(Local good, int... bad) {
        code.load(good);
        code.push(dice.of(bad));
        code.invokeStatic(LONG_ARRAYS, "spoil", "(II)I");
        code.store(good);
        return good;
    }

    Sequence elementsOf(Type element, Runnable array) {
        return new Sequence(element, array, NOTHING, () -> code.op(element.getOpcode(IALOAD)), () -> {
            code.narrow(element);
            code.op(element.getOpcode(IASTORE));
        }, () -> {
            array.run();
            code.op(ARRAYLENGTH);
        });
    }

    Sequence array(String method, Type element, int number) {
        Local array = fetch(method, arrayOf(element), number);
        return elementsOf(element, () -> code.load(array));
    }

    /** The row is looked up again at each access. */
    Sequence row(Type element, int number) {
        Local rows = fetch("rows", arrayOf(arrayOf(element)), number);
        Local row = opaque(number);
        return elementsOf(element, () -> {
            code.load(rows);
            code.load(row);
            code.op(AALOAD);
        });
    }

    /** It has no store. */
    Sequence text(int number) {
        code.push(number);
        code.push(dice.below(2));
        code.invokeStatic(LONG_ARRAYS, "text", "(IZ)Ljava/lang/String;");
        Local text = hidden(STRING);
        return new Sequence(CHAR_TYPE, () -> code.load(text), NOTHING,
            () -> call(STRING, "charAt", CHAR_TYPE, INT_TYPE), null, () -> {
                code.load(text);
                call(STRING, "length", INT_TYPE);
            });
    }

    Sequence buffer(Type wanted, int number) {
        Type element = inBytes(wanted);
        code.push(number);
        code.push(dice.below(2));
        code.push(dice.below(2));
        code.invokeStatic(LONG_ARRAYS, "buffer", "(IZZ)Ljava/nio/ByteBuffer;");
        Local buffer = hidden(BUFFER);
        String suffix = element.equals(BYTE_TYPE) ? "" : suffix(element);
        return new Sequence(element, () -> code.load(buffer), () -> scale(INT_TYPE, element),
            () -> call(BUFFER, "get" + suffix, element, INT_TYPE), storeOfIntegers(element, () -> {
                call(BUFFER, "put" + suffix, BUFFER, INT_TYPE, element);
                code.op(POP);
            }), null);
    }

    /** Nothing checks its indices. */
    Sequence unsafe(Type wanted, int number) {
        Type element = inBytes(wanted);
        code.push(number);
        code.invokeStatic(LONG_ARRAYS, "raw", "(I)[B");
        Local bytes = hidden(arrayOf(BYTE_TYPE));
        int padding = LongArrays.PADDING + dice.of(0, 0, 0, 1, -3);
        Runnable base = () -> {
            code.out.visitFieldInsn(GETSTATIC, LONG_ARRAYS, "UNSAFE", UNSAFE.getDescriptor());
            code.load(bytes);
        };
        Runnable locate = () -> {
            code.op(I2L);
            scale(LONG_TYPE, element);
            code.out.visitFieldInsn(GETSTATIC, UNSAFE.getInternalName(), "ARRAY_BYTE_BASE_OFFSET", "I");
            code.push(padding);
            code.op(IADD, I2L, LADD);
        };
        return new Sequence(element, base, locate, () -> call(UNSAFE, "get" + suffix(element), element, ANY, LONG_TYPE),
            storeOfIntegers(element, () -> call(UNSAFE, "put" + suffix(element), VOID_TYPE, ANY, LONG_TYPE, element)),
            null);
    }

    /** Null for floating point: among bytes, the bits of a NaN would show, and Java leaves them open. */
    private Runnable storeOfIntegers(Type element, Runnable store) {
        return !isIntegral(onStack(element)) ? null : () -> {
            code.narrow(element);
            store.run();
        };
    }

    private static Type inBytes(Type element) {
        return element.equals(BOOLEAN_TYPE) ? BYTE_TYPE : element;
    }

    private static String suffix(Type element) {
        return Character.toUpperCase(element.getClassName().charAt(0)) + element.getClassName().substring(1);
    }

    private void scale(Type type, Type element) {
        if (element.equals(BYTE_TYPE)) return;
        code.push(type, List.of(CHAR_TYPE, SHORT_TYPE).contains(element) ? 2 : 4 * element.getSize());
        code.op(type.getOpcode(IMUL));
    }

    private void call(Type owner, String name, Type result, Type... parameters) {
        String descriptor = getMethodDescriptor(result, parameters);
        code.invoke(new Callee(INVOKEVIRTUAL, owner.getInternalName(), name, descriptor, 3));
    }
}
