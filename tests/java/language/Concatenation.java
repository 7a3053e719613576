package language;

import support.Check;
import support.Edges;

/** String concatenation through invokedynamic, and the identity of string constants. */
public class Concatenation {
    static class Other {
        static String literal = "shared";
    }

    static Object printsAs(String text) {
        return new Object() {
            @Override
            public String toString() {
                return text.isEmpty() ? null : text.substring(1);
            }
        };
    }

    public static void main(String[] args) {
        Check.range("integers", Check.ROUNDS,
                i -> (Edges.INTS[i % Edges.INTS.length] + ":" + Edges.LONGS[i % Edges.LONGS.length]).hashCode());
        Check.range("narrow types", Check.ROUNDS,
                i -> ("" + (byte) i + (short) (i * 99) + (char) i + (i % 2 == 0)).hashCode());
        for (int i = 0; i < Edges.FLOATS.length; i++) {
            Check.print("floating", Edges.FLOATS[i] + " " + Edges.DOUBLES[i]);
        }
        String nothing = null;
        String latin = "café";
        String wide = "λ😀";
        Check.hot("nulls", () -> nothing + nothing + printsAs("") + (Object) null);
        Check.hot("coders", () -> latin + "\0" + wide + '€' + latin);
        Check.hot("the recipe's own tags", () -> "\1" + latin + "\2" + 1);
        Check.hot("toString throws", () -> latin + printsAs(null));
        Check.range("many operands", Check.ROUNDS, i -> (i + "," + (long) i + latin + i / 2f + 'x' + -i + wide + i * 3L
                + nothing + (i > 9) + printsAs("ab") + i % 7 + (char) ('a' + i % 26)).hashCode());
        Check.hot("constants are interned", () -> new boolean[] {
            "shared" == Other.literal, ("sha" + latin.substring(4) + "red") == "shared",
            new String("shared").intern() == Other.literal, "true" == String.valueOf(true),
        });
        String fresh = latin + args.length;
        Check.print("the first string interned stays", fresh.intern() == fresh && (latin + 0).intern() == fresh);
    }
}
