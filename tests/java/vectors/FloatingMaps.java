package vectors;

import static support.Elements.*;
import static support.Sweep.*;

/** Arithmetic on floats and doubles, in which NaN and the sign of zero must come out as in Java. */
public class FloatingMaps {
    static void floats() {
        map("float add, subtract", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] + b[i] - k;
        });
        map("float multiply and add, rounded twice", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] * b[i] + c[i];
        });
        map("float divide", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] / b[i];
        });
        map("float divide by constants", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] / 3 + b[i] / 4;
        });
        map("float remainder", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] % 1.5f;
        });
        map("float negate", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = -a[i];
        });
        map("float subtract from zero", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = 0f - a[i];
        });
        map("float add zero", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] + 0;
        });
        map("float multiply by zero", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] * 0;
        });
        map("float abs", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.abs(a[i]);
        });
        map("float min", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.min(a[i], b[i]);
        });
        map("float max", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.max(a[i], b[i]);
        });
        map("float max with zero", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.max(a[i], 0);
        });
        map("float min with negative zero", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.min(-0.0f, a[i]);
        });
        map("float clamp", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.max(-1, Math.min(1, a[i]));
        });
        map("float sqrt", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (float) Math.sqrt(a[i]);
        });
        map("float fma", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.fma(a[i], b[i], c[i]);
        });
        map("float floor", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (float) Math.floor(a[i]);
        });
        map("float ceil", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (float) Math.ceil(a[i]);
        });
        map("float rint", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (float) Math.rint(a[i]);
        });
        map("float signum", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.signum(a[i]);
        });
        map("float copySign", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.copySign(a[i], b[i] == b[i] ? b[i] : 1);
        });
        map("float lesser by a condition", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] < b[i] ? a[i] : b[i];
        });
        map("float greater by a negated condition", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = !(a[i] <= b[i]) ? a[i] : b[i];
        });
        map("float abs by a condition", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] < 0 ? -a[i] : a[i];
        });
        map("float through double", FLOATS, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = (float) (a[i] * 0.1 + b[i]);
        });
    }

    static void doubles() {
        map("double add, subtract", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] + b[i] - k;
        });
        map("double multiply and add, rounded twice", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] * b[i] + c[i];
        });
        map("double divide", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] / b[i];
        });
        map("double divide by constants", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] / 3 + b[i] / 4;
        });
        map("double remainder", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] % 1.5;
        });
        map("double negate", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = -a[i];
        });
        map("double subtract from zero", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = 0d - a[i];
        });
        map("double add zero", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] + 0;
        });
        map("double multiply by zero", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] * 0;
        });
        map("double abs", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.abs(a[i]);
        });
        map("double min", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.min(a[i], b[i]);
        });
        map("double max", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.max(a[i], b[i]);
        });
        map("double max with zero", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.max(a[i], 0);
        });
        map("double min with negative zero", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.min(-0.0, a[i]);
        });
        map("double clamp", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.max(-1, Math.min(1, a[i]));
        });
        map("double sqrt", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.sqrt(a[i]);
        });
        map("double fma", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.fma(a[i], b[i], c[i]);
        });
        map("double floor", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.floor(a[i]);
        });
        map("double ceil", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.ceil(a[i]);
        });
        map("double rint", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.rint(a[i]);
        });
        map("double signum", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.signum(a[i]);
        });
        map("double copySign", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = Math.copySign(a[i], b[i] == b[i] ? b[i] : 1);
        });
        map("double lesser by a condition", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] < b[i] ? a[i] : b[i];
        });
        map("double greater by a negated condition", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = !(a[i] <= b[i]) ? a[i] : b[i];
        });
        map("double abs by a condition", DOUBLES, (a, b, c, lo, hi, k) -> {
            for (int i = lo; i < hi; i++) c[i] = a[i] < 0 ? -a[i] : a[i];
        });
    }

    public static void main(String[] args) {
        floats();
        doubles();
    }
}
