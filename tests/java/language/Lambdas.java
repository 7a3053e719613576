package language;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import support.Check;

/** Lambdas and method references, linked by the JDK's own bootstrap methods. */
public class Lambdas {
    static class Parent {
        String who() { return "parent"; }
    }

    static class Child extends Parent {
        private int calls;

        String who() { return "child"; }
        private int count() { return ++calls; }
        Supplier<String> bothNames() { return () -> super.who() + " " + who() + " " + count(); }
    }

    static DoubleSupplier capture(byte b, long l, float f, String s, double d, char c, boolean z) {
        return () -> z ? b + l + f + s.length() + d + c : 0;
    }

    static Runnable capturesNothing() {
        return () -> {};
    }

    static int count(Object... items) {
        return items.length;
    }

    public static void main(String[] args) {
        Check.range("captures", Check.ROUNDS, i ->
                (long) capture((byte) i, (long) i << 33, i / 3f, "abc", i * 0.7, (char) -i, i % 5 > 0).getAsDouble());
        Check.hot("one instance without captures", () -> capturesNothing() == capturesNothing());
        Check.hot("this, super and private", () -> new Child().bothNames().get());

        Function<Parent, String> unbound = Parent::who;
        Supplier<List<String>> constructor = ArrayList::new;
        IntFunction<int[][]> arrayConstructor = int[][]::new;
        ToLongFunction<Integer> unboxesAndWidens = Long::reverse;
        BiFunction<String, Integer, Object> varargs = Lambdas::count;
        Check.hot("unbound", () -> unbound.apply(new Child()) + unbound.apply(new Parent()));
        Check.hot("unbound on null", () -> unbound.apply(null));
        Check.hot("bound to null", () -> (LongSupplier) ((Long) null)::longValue);
        Check.hot("constructors", () -> new Object[] {constructor.get(), arrayConstructor.apply(2)});
        Check.hot("adapted", () -> unboxesAndWidens.applyAsLong(-2) + " " + varargs.apply("a", 1));
        Check.hot("wrong argument",
                () -> ((ToLongFunction<Object>) (ToLongFunction<?>) unboxesAndWidens).applyAsLong(""));

        IntUnaryOperator[] operators = {x -> x + 1, x -> x * x, Math::abs, Integer::reverse, x -> 100 / (x % 5)};
        Check.range("one call site, many lambdas", 2 * Check.ROUNDS,
                i -> operators[i < Check.ROUNDS ? 0 : i % 5].andThen(operators[i % 2]).applyAsInt(i / 5));
        Function<Integer, Function<Integer, Function<Integer, Integer>>> curried = a -> b -> c -> a * b - c;
        Check.range("curried", Check.ROUNDS, i -> curried.apply(i).apply(i + 1).apply(7));
        Check.hot("comparators", () -> {
            List<String> words = new ArrayList<>(List.of("pear", "fig", "plum", "apple"));
            words.sort(Comparator.comparingInt(String::length).thenComparing(Comparator.reverseOrder()));
            return words;
        });
        Object marked = (Runnable & Serializable & Cloneable) () -> {};
        Check.print("markers", (marked instanceof Serializable) + " " + (marked instanceof Cloneable) + " "
                + marked.getClass().isHidden() + " " + marked.getClass().getNestHost().getName());
    }
}
