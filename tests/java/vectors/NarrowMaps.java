package vectors;

import static support.Elements.*;
import static support.Sweep.*;

/** Arithmetic on bytes, shorts and chars, in which narrow lanes are right only if the high bits do not count. */
public class NarrowMaps {
    static void bytes() {
        map("byte add, subtract", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) (a[i] + b[i] - k);
        });
        map("byte multiply", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) (a[i] * b[i]);
        });
        map("byte logic", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) (a[i] & b[i] ^ ~c[i] | 5);
        });
        map("byte shifts by constants", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) ((a[i] << 3) + (b[i] >> 2) ^ c[i] >>> 5);
        });
        map("byte shifts by an invariant", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) ((a[i] << k) + (b[i] >> k) ^ c[i] >>> k);
        });
        map("byte shifts by elements", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) ((a[i] << b[i]) + (c[i] >> b[i]) ^ a[i] >>> b[i]);
        });
        map("byte min, max", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) (Math.min(a[i], b[i]) - Math.max(a[i], k));
        });
        map("byte abs, negate", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) (Math.abs(a[i]) ^ -b[i]);
        });
        map("byte divide by constants", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) (a[i] / 7 + b[i] % 10 + c[i] / -4);
        });
        map("byte unsigned average", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) ((a[i] & 0xFF) + (b[i] & 0xFF) + 1 >> 1);
        });
        map("byte signed average", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) ((a[i] + b[i]) / 2);
        });
        map("byte high product", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) ((a[i] & 0xFF) * (b[i] & 0xFF) >> 8);
        });
        map("byte product over 255", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) ((a[i] & 0xFF) * (b[i] & 0xFF) / 255);
        });
        map("byte blend", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) ((a[i] & 0xFF) * k + (b[i] & 0xFF) * (256 - k) >> 8);
        });
        map("byte unsigned max", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) Math.max(a[i] & 0xFF, b[i] & 0xFF);
        });
        map("byte unsigned shift", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) ((a[i] & 0xFF) >>> 3 | a[i] << 5);
        });
        map("byte saturating add", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) Math.min(255, (a[i] & 0xFF) + (b[i] & 0xFF));
        });
        map("byte saturating subtract", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) Math.max(-128, Math.min(127, a[i] - b[i]));
        });
        map("byte distance", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) Math.abs(a[i] - b[i]);
        });
        map("byte bit count", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) (Integer.bitCount(a[i]) + Integer.bitCount(b[i] & 0xFF));
        });
        map("byte leading zeros", BYTES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (byte) Integer.numberOfLeadingZeros(a[i]);
        });
    }

    static void shorts() {
        map("short add, subtract", SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (short) (a[i] + b[i] - k);
        });
        map("short multiply", SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (short) (a[i] * b[i]);
        });
        map("short logic", SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (short) (a[i] & b[i] ^ ~c[i] | 5);
        });
        map("short shifts by constants", SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (short) ((a[i] << 3) + (b[i] >> 2) ^ c[i] >>> 5);
        });
        map("short shifts by an invariant", SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (short) ((a[i] << k) + (b[i] >> k) ^ c[i] >>> k);
        });
        map("short shifts by elements", SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (short) ((a[i] << b[i]) + (c[i] >> b[i]) ^ a[i] >>> b[i]);
        });
        map("short min, max", SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (short) (Math.min(a[i], b[i]) - Math.max(a[i], k));
        });
        map("short abs, negate", SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (short) (Math.abs(a[i]) ^ -b[i]);
        });
        map("short divide by constants", SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (short) (a[i] / 7 + b[i] % 10 + c[i] / -4);
        });
        map("short average", SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (short) (a[i] + b[i] >> 1);
        });
        map("short high product", SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (short) (a[i] * b[i] >> 16);
        });
        map("short rounded product", SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (short) (a[i] * b[i] + 0x4000 >> 15);
        });
        map("short saturating add", SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (short) Math.max(-32768, Math.min(32767, a[i] + b[i]));
        });
        map("short trailing zeros", SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (short) Integer.numberOfTrailingZeros(a[i]);
        });
        map("short reverse bytes", SHORTS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Short.reverseBytes(a[i]);
        });
    }

    static void chars() {
        map("char add, subtract", CHARS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (char) (a[i] + b[i] - k);
        });
        map("char multiply", CHARS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (char) (a[i] * b[i]);
        });
        map("char logic", CHARS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (char) (a[i] & b[i] ^ ~c[i] | 5);
        });
        map("char shifts by constants", CHARS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (char) ((a[i] << 3) + (b[i] >> 2) ^ c[i] >>> 5);
        });
        map("char shifts by an invariant", CHARS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (char) ((a[i] << k) + (b[i] >> k) ^ c[i] >>> k);
        });
        map("char shifts by elements", CHARS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (char) ((a[i] << b[i]) + (c[i] >> b[i]) ^ a[i] >>> b[i]);
        });
        map("char min, max", CHARS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (char) (Math.min(a[i], b[i]) - Math.max(a[i], k));
        });
        map("char abs, negate", CHARS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (char) (Math.abs(a[i]) ^ -b[i]);
        });
        map("char divide by constants", CHARS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (char) (a[i] / 7 + b[i] % 10 + c[i] / -4);
        });
        map("char average", CHARS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (char) (a[i] + b[i] + 1 >>> 1);
        });
        map("char high product", CHARS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (char) (a[i] * b[i] >>> 16);
        });
        map("char saturating subtract", CHARS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (char) Math.max(0, a[i] - b[i]);
        });
    }

    static void booleans() {
        map("boolean logic", BOOLEANS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] & b[i] ^ c[i];
        });
        map("boolean short circuit", BOOLEANS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = !a[i] || b[i] && c[i];
        });
        map("boolean fill", BOOLEANS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = k > 20;
        });
    }

    public static void main(String[] args) {
        bytes();
        shorts();
        chars();
        booleans();
    }
}
