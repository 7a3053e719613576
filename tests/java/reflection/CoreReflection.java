package reflection;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntBinaryOperator;
import support.Check;

/** Classes, members, annotations, arrays and proxies through java.lang.reflect. */
public class CoreReflection {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Tag {
        String value() default "default";
    }

    @Tag("type")
    protected static class Sample<T extends Number> implements Comparable<Sample<T>> {
        static final long CONSTANT = 1L << 40;
        @Tag private volatile byte small = -3;
        public Map<String, ? extends T> generic;

        Sample() {}

        Sample(byte small) throws java.io.IOException {
            if (small == 0) throw new java.io.IOException("zero");
            this.small = small;
        }

        @Tag("method")
        static double mix(@Tag int i, long l, float f, char c, boolean z, String... rest) {
            return z ? i + l + f + c + rest.length : 1 / i;
        }

        public int compareTo(Sample<T> other) { return small - other.small; }
    }

    sealed interface Sealed permits Pair {}

    record Pair(int left, List<String> right) implements Sealed {}

    static Object sorted(Object[] members) {
        return Arrays.stream(members).map(Object::toString).sorted().toList();
    }

    static Object unwrapped(Check.Case call) throws Throwable {
        try {
            return call.run();
        } catch (InvocationTargetException e) {
            return "wrapped " + e.getCause();
        }
    }

    public static void main(String[] args) throws Exception {
        class Local {}
        Class<?> anonymous = new Object() {}.getClass();
        for (Class<?> type : List.of(Sample.class, Tag.class, Pair.class, Sealed.class, Local.class, anonymous,
                int.class, void.class, int[][].class, Sample[].class, Object.class, Thread.State.class)) {
            Check.print(type.getName(),
                    new Object[] {
                            type.getSimpleName(),
                            type.getCanonicalName(),
                            Modifier.toString(type.getModifiers()),
                            type.getSuperclass(),
                            type.getInterfaces(),
                            type.getComponentType(),
                            type.getDeclaringClass(),
                            type.getEnclosingMethod(),
                            type.getNestHost(),
                            type.isInterface(),
                            type.isPrimitive(),
                            type.getRecordComponents(),
                            type.getPermittedSubclasses(),
                            type.getEnumConstants(),
                            type.toGenericString(),
                    });
        }
        Check.print("fields", Sample.class.getDeclaredFields());
        Check.print("methods", sorted(Sample.class.getDeclaredMethods()));
        Check.print("constructors", sorted(Sample.class.getDeclaredConstructors()));
        Check.print("classes", sorted(CoreReflection.class.getDeclaredClasses()));
        Check.print("generic", Sample.class.getField("generic").getGenericType());
        Check.once("absent", () -> Sample.class.getMethod("absent", int.class));

        Method mix = Sample.class.getDeclaredMethod(
                "mix", int.class, long.class, float.class, char.class, boolean.class, String[].class);
        Field small = Sample.class.getDeclaredField("small");
        Check.print("annotations", new Object[] {
            Sample.class.getAnnotations(), small.getAnnotations(), mix.getAnnotations(), mix.getParameterAnnotations(),
        });

        // The JDK calls the VM for the first invocations of a method, and generates a class for the rest.
        String[] none = {};
        Check.once("too few", () -> mix.invoke(null, 1));
        Check.once("narrowing", () -> mix.invoke(null, 1L, 2L, 3f, 'c', true, none));
        Check.once("null for a primitive", Check.withoutMessage(() -> mix.invoke(null, null, 2L, 3f, 'c', true, none)));
        Check.once("throws", () -> unwrapped(() -> mix.invoke(null, 0, 2L, 3f, 'c', false, none)));
        Check.hot("widening", () -> mix.invoke(null, (byte) -1, 'a', 3L, 'c', true, none));
        Method compareTo = Comparable.class.getMethod("compareTo", Object.class);
        Check.once("wrong receiver", () -> compareTo.invoke(new Object(), 1));
        Check.once("null receiver", () -> compareTo.invoke(null, 1));
        Check.hot("virtual",
                () -> compareTo.invoke(new Sample<>((byte) 9), new Sample<>()) + " " + compareTo.invoke("b", "a"));
        Check.hot("constructor",
                () -> unwrapped(() -> Sample.class.getDeclaredConstructor(byte.class).newInstance((byte) 0)));
        Check.once("abstract", () -> Number.class.getConstructor().newInstance());
        Check.once("private elsewhere", () -> Runtime.class.getDeclaredConstructor().newInstance());

        Check.range("field", Check.ROUNDS, i -> {
            Sample<Integer> sample = new Sample<>();
            small.setByte(sample, (byte) i);
            return small.getLong(sample) + sample.small;
        });
        Check.once("constant", () -> Sample.class.getDeclaredField("CONSTANT").get(null));
        Check.once("final", Check.doing(() -> Sample.class.getDeclaredField("CONSTANT").set(null, 1L)));

        Check.hot("arrays", () -> {
            Object array = Array.newInstance(long.class, 2, 2);
            Array.setInt(Array.get(array, 1), 0, -5);
            Array.set(Array.get(array, 0), 1, 'a');
            return new Object[] {array, Array.getLength(array), Array.getDouble(Array.get(array, 1), 0)};
        });
        Check.once("array narrowing", () -> Array.getInt(new long[1], 0));
        Check.once("array index", Check.withoutMessage(() -> Array.get(new int[1], 1)));
        Check.once("array element type", Check.doing(() -> Array.set(new String[1], 0, 1)));
        Check.once("not an array", () -> Array.getLength("text"));
        Check.once("negative length", () -> Array.newInstance(int.class, -1));
        Check.once("array of void", Check.withoutMessage(() -> Array.newInstance(void.class, 1)));

        IntBinaryOperator proxy =
                (IntBinaryOperator) Proxy.newProxyInstance(null, new Class<?>[] {IntBinaryOperator.class},
                        (self, method, arguments) -> (int) arguments[0] / (int) arguments[1]);
        Check.range("proxy", Check.ROUNDS, i -> proxy.applyAsInt(i, i % 9));
    }
}
