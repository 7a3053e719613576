package objects;

import java.util.Arrays;
import support.Check;

/** Fields and elements of every type keep their values, start as zero and leave their neighbours alone. */
public class FieldsAndArrays {
    static class Packed {
        byte b;
        long l;
        boolean z;
        char c;
        Object o;
        float f;
    }

    static class Extended extends Packed {
        short s;
        byte second;
        double d;
        int i;
        volatile byte volatileByte;
        volatile long volatileLong;
        volatile double volatileDouble;

        long digest() {
            return b + l * 3 + (z ? 5 : 0) + c * 7L + (o == null ? 0 : 11) + Float.floatToIntBits(f) + s * 13L
                    + second * 17L + Double.doubleToLongBits(d) + i * 19L + volatileByte + volatileLong * 23
                    + (long) volatileDouble;
        }
    }

    static byte staticByte;
    static boolean staticBoolean;
    static char staticChar;
    static short staticShort;
    static float staticFloat;
    static long staticLong;
    static double staticDouble;
    static Object escaped;

    static long fields(int n) {
        Extended e = new Extended();
        escaped = n % 2 == 0 ? null : e;
        switch (n % 14) {
            case 0 -> e.b = (byte) -n;
            case 1 -> e.l = -n * 0x100000001L;
            case 2 -> e.z = true;
            case 3 -> e.c = (char) -n;
            case 4 -> e.o = e;
            case 5 -> e.f = -n / 3f;
            case 6 -> e.s = (short) -n;
            case 7 -> e.second = -1;
            case 8 -> e.d = -0.0;
            case 9 -> e.i = Integer.MIN_VALUE;
            case 10 -> e.volatileByte = (byte) n;
            case 11 -> e.volatileLong = 0x80000000L;
            case 12 -> e.volatileDouble = n * 1.5;
            default -> { }
        }
        return e.digest();
    }

    static long statics(int n) {
        staticByte -= n;
        staticBoolean ^= n % 3 == 0;
        staticChar -= n;
        staticShort += n * 77;
        staticFloat += n / 3f;
        staticLong = staticLong * 31 + n;
        staticDouble -= staticFloat;
        return staticByte + (staticBoolean ? 1 : 0) + staticChar + staticShort + staticLong + (long) staticDouble;
    }

    static long elements(int n) {
        int length = n % 19 + 1;
        int at = n % length;
        boolean[] z = new boolean[length];
        byte[] b = new byte[length];
        char[] c = new char[length];
        short[] s = new short[length];
        int[] i = new int[length];
        long[] l = new long[length];
        float[] f = new float[length];
        double[] d = new double[length];
        String[] o = new String[length];
        z[at] = true;
        b[at] = (byte) -n;
        c[at] = (char) -n;
        s[at] = (short) -n;
        i[at] = -n;
        l[at] = -n * 0x100000001L;
        f[at] = n / 3f;
        d[at] = n / 3.0;
        o[at] = "x";
        b[0] = -1;
        c[0] = 0xFFFF;
        l[0] ^= 0xFFFFFFFFL;
        return b[at] + c[at] + s[at] + (long) i[at] + l[at] + (long) (f[at] + d[at]) + (z[at] ? 1 : 0)
                + Arrays.deepHashCode(new Object[] {z, b, c, s, i, l, f, d, o});
    }

    /** Dirties memory of many sizes, so that a reused cell that was not cleared shows. */
    static long freshMemoryIsZero(int n) {
        byte[] bytes = new byte[n % 50 == 0 ? 20_000 + n : n % 300];
        long[] longs = new long[n % 70];
        Object[] objects = new Object[n % 40];
        long seen = 0;
        for (int i = 0; i < bytes.length; i += 7) {
            seen |= bytes[i];
            bytes[i] = -1;
        }
        for (int i = 0; i < longs.length; i++) {
            seen |= longs[i];
            longs[i] = -1;
        }
        for (int i = 0; i < objects.length; i++) {
            seen |= objects[i] == null ? 0 : 1;
            objects[i] = longs;
        }
        if (n % 1000 == 999) {
            System.gc();
        }
        return seen;
    }

    public static void main(String[] args) {
        Check.range("fields", Check.ROUNDS, FieldsAndArrays::fields);
        Check.range("statics", Check.ROUNDS, FieldsAndArrays::statics);
        Check.range("elements", Check.ROUNDS, FieldsAndArrays::elements);
        Check.range("fresh memory", Check.ROUNDS, FieldsAndArrays::freshMemoryIsZero);
        Check.hot("two dimensions", () -> new double[2][3]);
        Check.hot("partly allocated", () -> new String[2][1][]);
        Check.hot("empty in the middle", () -> new int[2][0][5]);
        Check.hot("negative after empty", () -> new int[0][-1]);
        Check.hot("rows are distinct", () -> {
            char[][][] cube = new char[2][2][1];
            cube[1][0][0] = 'x';
            return cube[0][0][0] + " " + (int) cube[1][0][0] + " " + cube[1].getClass().getName();
        });
        Object object = new Object();
        int hash = object.hashCode();
        Check.hot("identity hash is stable", () -> {
            synchronized (object) {
                return object.hashCode() == hash && System.identityHashCode(object) == hash;
            }
        });
    }
}
