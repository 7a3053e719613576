package optimizations;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.util.Arrays;
import support.Check;

/** A load may be reused, or a store dropped, only if nothing in between can reach the same place by another name. */
public class Aliases {
    static class Base {
        int value = 1;
        short narrow;
        Base link;
    }

    static final class Derived extends Base {}

    static final class Initialiser {
        static {
            shared = 99;
        }

        static void touch() {}
    }

    static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(int[].class, java.nio.ByteOrder.BIG_ENDIAN);
    static int shared;

    static int fields(Base base, Derived derived) {
        int before = base.value;
        derived.value = before + 10;
        return before * 100 + base.value;
    }

    static int elements(int[] a, int i, int[] b, int j) {
        a[i] = 1;
        b[j] = 2;
        a[i + 1] = 3;
        return a[i] * 10 + b[j];
    }

    static Object covariant(Object[] objects, String[] strings) {
        strings[0] = "first";
        objects[0] = "second";
        return strings[0];
    }

    static int storedInOneArm(Base base, Base other, boolean stores) {
        int before = base.value;
        if (stores) other.value = 7;
        return before * 100 + base.value;
    }

    /** A new object is unlike all others only until it has been stored. */
    static int publishedThenWritten(Base holder, Base other) {
        Base fresh = new Base();
        holder.link = fresh;
        other.link.value = 5;
        return fresh.value;
    }

    static int narrowed(Base base, byte[] bytes, char[] chars, int x) {
        base.narrow = (short) x;
        bytes[0] = (byte) x;
        chars[0] = (char) x;
        return base.narrow + bytes[0] + chars[0];
    }

    static int overwritten(Base base, int divisor) {
        try {
            base.value = 10;
            base.value = 100 / divisor;
        } catch (ArithmeticException e) {
            return base.value;
        }
        return -base.value;
    }

    static int inBulk(int[] read, int[] written) {
        int first = read[1];
        System.arraycopy(written, 0, written, 1, 2);
        int second = read[1];
        Arrays.fill(written, 9);
        return first * 100 + second * 10 + read[1];
    }

    static int asWords(byte[] read, byte[] written) {
        read[2] = 1;
        WORDS.set(written, 0, 0x05060708);
        return read[2];
    }

    static int reflectively(Field field, Base read, Base written) throws IllegalAccessException {
        int before = read.value;
        field.setInt(written, 8);
        return before * 100 + read.value;
    }

    static int acrossInitialiser(boolean touches) {
        shared = 1;
        if (touches) Initialiser.touch();
        return shared;
    }

    /** Each pair is two objects if they are apart, and otherwise one. */
    static String all(boolean isApart, Field field) throws IllegalAccessException {
        Derived derived = new Derived();
        Base base = isApart ? new Base() : derived;
        derived.link = new Base();
        int[] ints = {1, 2, 3};
        byte[] bytes = new byte[4];
        String[] strings = new String[1];
        return Arrays.toString(new Object[] {
            fields(base, derived), storedInOneArm(base, derived, true), storedInOneArm(base, derived, false),
            publishedThenWritten(base, derived), reflectively(field, base, derived),
            covariant(isApart ? new String[1] : strings, strings), inBulk(ints, isApart ? new int[3] : ints),
            asWords(bytes, isApart ? new byte[4] : bytes)});
    }

    public static void main(String[] args) throws NoSuchFieldException {
        Field field = Base.class.getDeclaredField("value");
        Check.hot("apart", () -> all(true, field));
        Check.hot("aliased", () -> all(false, field));
        Check.range("two arrays", Check.ROUNDS, i -> elements(new int[4], i % 3, new int[4], i % 4));
        Check.range("one array", Check.ROUNDS, i -> {
            int[] array = new int[4];
            return elements(array, i % 3, array, i % 4);
        });
        Check.range("narrowed", Check.ROUNDS, i -> narrowed(new Base(), new byte[1], new char[1], i * 12_345));
        Check.hot("store is dead", () -> overwritten(new Base(), 5));
        Check.hot("store is seen", () -> overwritten(new Base(), 0));
        Check.hot("before initialiser", () -> acrossInitialiser(false));
        Check.once("initialiser", () -> acrossInitialiser(true));
    }
}
