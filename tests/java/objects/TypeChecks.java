package objects;

import java.io.Serializable;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import support.Assembler;
import support.Check;

/** instanceof, checkcast, aastore and their reflective twins, for every pair of a value and a type. */
public class TypeChecks {
    public interface Marker {}
    public interface SubMarker extends Marker {}
    public static class D1 {}
    public static class D2 extends D1 {}
    public static class D3 extends D2 implements SubMarker {}
    public static class D4 extends D3 {}
    public static class D5 extends D4 {}
    public static class D6 extends D5 {}
    public static class D7 extends D6 {}
    public static class D8 extends D7 {}
    public static class D9 extends D8 {}
    public static class D10 extends D9 {}
    public static final class D11 extends D10 {}
    public static class Cousin extends D9 {}

    private static final Object[] VALUES = {
        null, new Object(), "text", 1, new D1(), new D3(), new D7(), new D8(), new D10(), new D11(), new Cousin(),
        new int[0], new byte[0], new boolean[0], new int[0][0], new Object[0], new String[0], new D11[0],
        new SubMarker[0], new D3[0][0], new Cloneable[0],
    };
    private static final Class<?>[] TYPES = {
        Object.class, String.class, Number.class, Comparable.class, Serializable.class, Cloneable.class, Marker.class,
        D1.class, D7.class, D8.class, D10.class, D11.class, int[].class, byte[].class, Object[].class,
        Object[][].class, Marker[].class, D10[].class, Serializable[].class, Marker[][].class, int[][].class,
    };

    /** Each value repeats before the next one comes, so that caches both hit and miss. */
    static Object value(int i) {
        return VALUES[i / 25 % VALUES.length];
    }

    static void store(Object[] array, Object value) {
        array[0] = value;
    }

    public static void main(String[] args) throws Exception {
        int count = 25 * VALUES.length;
        for (Class<?> type : TYPES) {
            String name = type.getName().replace('.', '/');
            Object checks = new Assembler("""
                    class public Checks implements java/util/function/Predicate java/util/function/Function
                    method public test (Ljava/lang/Object;)Z, aload 1, instanceof TYPE, ireturn
                    method public apply (Ljava/lang/Object;)Ljava/lang/Object;
                      catch java/lang/ClassCastException start end refused
                      start:, aload 1, checkcast TYPE, end:, areturn, refused:, areturn
                    """.replace("TYPE", name)).instantiate("Checks");
            @SuppressWarnings("unchecked") Predicate<Object> isInstance = (Predicate<Object>) checks;
            @SuppressWarnings("unchecked") Function<Object, Object> cast = (Function<Object, Object>) checks;
            Object[] array = (Object[]) Array.newInstance(type, 1);

            Check.range("instanceof " + name, count, i -> isInstance.test(value(i)) ? 1 : 0);
            Check.range("checkcast " + name, count, i -> cast.apply(value(i)) == value(i) ? 1 : 0);
            Check.range("aastore " + name, count, i -> {
                store(array, value(i));
                return array[0] == value(i) ? 1 : 0;
            });
            Check.range("reflective " + name, count, i -> (type.isInstance(value(i)) ? 2 : 0)
                    + (type.isAssignableFrom(TYPES[i % TYPES.length]) ? 1 : 0));
        }

        Check.range("what a test proves", Check.ROUNDS, i -> {
            Object value = VALUES[i % VALUES.length];
            if (value instanceof D3 narrowed) {
                return narrowed instanceof D10 ? ((D11) narrowed).getClass().getName().length() : 1;
            }
            Object other = i % 2 == 0 ? "text" : value;
            return other instanceof Object ? ((String) other).length() : -1;
        });
        List<Object> polluted = new ArrayList<>(List.of(1));
        Check.hot("erased cast", () -> ((List<String>) (List<?>) polluted).get(0).length());
        Check.hot("Class.cast", () -> Number.class.cast("text"));
    }
}
