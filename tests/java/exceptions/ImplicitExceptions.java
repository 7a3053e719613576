package exceptions;

import support.Check;

/** Each exception that an instruction raises, with HotSpot's message, in code compiled while nothing failed. */
public class ImplicitExceptions {
    interface Use {
        void on(int value) throws Throwable;
    }

    static class Box {
        int number;
        long wide;
        Object reference;

        final int ignoresThis() { return 1; }
        private int alsoIgnoresThis() { return 2; }
        int virtual() { return 3; }
    }

    static Box box(int value) {
        return value == 1 ? new Box() : null;
    }

    static <T> T unlessBad(int value, T object) {
        return value == 1 ? object : null;
    }

    static int effects;
    static long sink;

    /** 1 is the good value. */
    static void check(String label, int bad, Use use) {
        Check.hot(label + ", good", Check.doing(() -> use.on(1)));
        Check.hot(label, Check.doing(() -> use.on(bad)));
        Check.once(label + ", good again", Check.doing(() -> use.on(1)));
    }

    public static void main(String[] args) {
        check("idiv", 0, v -> sink = 7 / v);
        check("lrem", 0, v -> sink = 7L % v);
        check("unused quotient", 0, v -> { int unused = v / v; });
        check("getfield", 0, v -> { int unused = box(v).number; });
        check("putfield", 0, v -> box(v).wide = effects++);
        check("final call", 0, v -> box(v).ignoresThis());
        check("private call", 0, v -> box(v).alsoIgnoresThis());
        check("virtual call", 0, v -> box(v).virtual());
        check("interface call", 0, v -> unlessBad(v, (CharSequence) "").length());
        check("getClass", 0, v -> box(v).getClass());
        check("arraylength", 0, v -> sink = unlessBad(v, new int[1]).length);
        check("null before bounds", -1, v -> unlessBad(v, new long[2])[v] = 1);
        check("athrow", 0, v -> { if (v != 1) throw unlessBad(v, new Error()); });
        check("monitorenter", 0, v -> { synchronized (box(v)) { effects++; } });
        check("unboxing", 0, v -> sink = unlessBad(v, 5));
        check("load below", -1, v -> sink = (new byte[2])[v]);
        check("load above", 2, v -> sink = (long) (new double[2])[v]);
        check("store far above", Integer.MAX_VALUE, v -> (new char[2])[v] = 'x');
        check("store far below", Integer.MIN_VALUE, v -> (new long[2])[v] = 1);
        check("constant index", 0, v -> sink = (new short[v])[0]);
        check("bounds before store check", 5, v -> ((Object[]) new String[2])[v] = v == 1 ? "" : v);
        check("store check", 0, v -> ((Object[]) new String[2])[v] = v == 1 ? "" : new int[0]);
        check("newarray", -3, v -> sink = new int[v].length);
        check("anewarray", Integer.MIN_VALUE, v -> sink = new Box[v].length);
        check("multianewarray", -2, v -> sink = new int[2][v].length);
        check("cast within java.base", 0, v -> sink = ((String) (v == 1 ? "" : (Object) v)).length());
        check("cast across loaders", 0, v -> sink = ((Box) (v == 1 ? new Box() : (Object) new int[0])).number);
        check("cast to an interface", 0, v -> ((Comparable<?>) (v == 1 ? "" : (Object) new Box())).hashCode());
        check("notify without the monitor", 0, v -> { if (v != 1) new Object().notify(); });
        Check.print("effects", effects);
    }
}
