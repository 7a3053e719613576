package vectors;

import static support.Elements.*;
import static support.Sweep.*;

/** Loops whose lanes change width or type. */
public class Conversions {
    static void fromBytes() {
        map("long counter to float", INTS, FLOATS, (a, b, c, lo, hi, k) -> {
            long start = k * 5_000_000_007L;
            for (int i = lo; i < hi; i++) c[i] = start + i;
        });
        map("byte to short", BYTES, SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i];
        });
        map("byte to char", BYTES, CHARS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (char) a[i];
        });
        map("byte to int", BYTES, INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i];
        });
        map("byte to long", BYTES, LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i];
        });
        map("byte to float", BYTES, FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i];
        });
        map("byte to double", BYTES, DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i];
        });
    }

    static void fromShorts() {
        map("short to byte", SHORTS, BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) a[i];
        });
        map("short to char", SHORTS, CHARS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (char) a[i];
        });
        map("short to int", SHORTS, INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i];
        });
        map("short to long", SHORTS, LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i];
        });
        map("short to float", SHORTS, FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i];
        });
        map("short to double", SHORTS, DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i];
        });
    }

    static void fromChars() {
        map("char to byte", CHARS, BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) a[i];
        });
        map("char to short", CHARS, SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (short) a[i];
        });
        map("char to int", CHARS, INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i];
        });
        map("char to long", CHARS, LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i];
        });
        map("char to float", CHARS, FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i];
        });
        map("char to double", CHARS, DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i];
        });
    }

    static void fromInts() {
        map("int to byte", INTS, BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) a[i];
        });
        map("int to short", INTS, SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (short) a[i];
        });
        map("int to char", INTS, CHARS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (char) a[i];
        });
        map("int to long", INTS, LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i];
        });
        map("int to float", INTS, FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i];
        });
        map("int to double", INTS, DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i];
        });
    }

    static void fromLongs() {
        map("long to byte", LONGS, BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) a[i];
        });
        map("long to short", LONGS, SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (short) a[i];
        });
        map("long to char", LONGS, CHARS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (char) a[i];
        });
        map("long to int", LONGS, INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (int) a[i];
        });
        map("long to float", LONGS, FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i];
        });
        map("long to double", LONGS, DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i];
        });
    }

    static void fromFloats() {
        map("float to byte", FLOATS, BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) a[i];
        });
        map("float to short", FLOATS, SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (short) a[i];
        });
        map("float to char", FLOATS, CHARS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (char) a[i];
        });
        map("float to int", FLOATS, INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (int) a[i];
        });
        map("float to long", FLOATS, LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (long) a[i];
        });
        map("float to double", FLOATS, DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i];
        });
    }

    static void fromDoubles() {
        map("double to byte", DOUBLES, BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) a[i];
        });
        map("double to short", DOUBLES, SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (short) a[i];
        });
        map("double to char", DOUBLES, CHARS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (char) a[i];
        });
        map("double to int", DOUBLES, INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (int) a[i];
        });
        map("double to long", DOUBLES, LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (long) a[i];
        });
        map("double to float", DOUBLES, FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (float) a[i];
        });
    }

    static void unsigned() {
        map("unsigned byte to short", BYTES, SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (short) (a[i] & 0xFF);
        });
        map("unsigned byte to float", BYTES, FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (a[i] & 0xFF) / 255f;
        });
        map("unsigned short to long", SHORTS, LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Short.toUnsignedLong(a[i]);
        });
        map("unsigned int to long", INTS, LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] & 0xFFFFFFFFL;
        });
        map("unsigned int to double", INTS, DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Integer.toUnsignedLong(a[i]);
        });
    }

    static void saturating() {
        map("saturate int to unsigned byte", INTS, BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) Math.min(255, Math.max(0, a[i]));
        });
        map("saturate int to short", INTS, SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (short) (a[i] > 32767 ? 32767 : a[i] < -32768 ? -32768 : a[i]);
        });
        map("saturate long to int", LONGS, INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) {
                c[i] = (int) Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, a[i]));
            }
        });
        map("saturate float to short", FLOATS, SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (short) Math.max(-32768, Math.min(32767, (int) (a[i] * 32768)));
        });
        map("saturate large float to int", FLOATS, INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (int) (a[i] * 1e6f);
        });
        map("saturate large double to long", DOUBLES, LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (long) (a[i] * 1e15);
        });
        map("round float", FLOATS, INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.round(a[i]);
        });
        map("round double", DOUBLES, LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.round(a[i]);
        });
    }

    static void mixed() {
        map("float to bits", FLOATS, INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Float.floatToIntBits(a[i] + b[i]);
        });
        map("double to raw bits", DOUBLES, LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Double.doubleToRawLongBits(a[i]);
        });
        map("bits to float", INTS, FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Float.intBitsToFloat(a[i] >>> 9 | 0x3F800000);
        });
        map("bits to double", LONGS, DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Double.longBitsToDouble(a[i]);
        });
        map("wide product", INTS, LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] += (long) a[i] * b[i];
        });
        map("product that wraps before it widens", INTS, LONGS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] += a[i] * b[i];
        });
        map("byte through double", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) (a[i] * 0.7 + b[i] * 1.3f);
        });
        map("narrowed midway", INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) a[i] + (char) b[i] - (short) (a[i] + b[i]);
        });
        map("high byte of long", LONGS, BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] += (byte) (a[i] >>> 56);
        });
        map("boolean to int", BOOLEANS, INTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] += a[i] ? 1 : 0;
        });
        map("double to boolean", DOUBLES, BOOLEANS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] > b[i];
        });
    }

    public static void main(String[] args) {
        fromBytes();
        fromShorts();
        fromChars();
        fromInts();
        fromLongs();
        fromFloats();
        fromDoubles();
        unsigned();
        saturating();
        mixed();
    }
}
