package reflection;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.util.ArrayList;
import java.util.List;
import support.Check;

/** Direct method handles of each kind, their combinators, and call sites that change under hot code. */
public class MethodHandleCalls {
    static class Parent {
        long total;
        static String label = "label";

        String name() { return "parent"; }
    }

    static class Child extends Parent {
        static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

        String name() { return "child"; }
    }

    static double weigh(int a, long b, double c, float d) { return a / (int) b + c * d; }
    static boolean isEven(int a) { return a % 2 == 0; }
    static double recover(ArithmeticException e, int a) { return -a; }

    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    static final MethodHandle WEIGH = find("weigh", double.class, int.class, long.class, double.class, float.class);
    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();

    static MethodHandle find(String name, Class<?> result, Class<?>... parameters) {
        try {
            return LOOKUP.findStatic(MethodHandleCalls.class, name, methodType(result, parameters));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static long retargetedInALoop() throws Throwable {
        long sum = 0;
        for (int i = 0; i < 60_000; i++) {
            if (i % 20_000 == 19_999) {
                SITE.setTarget(MethodHandles.constant(int.class, i));
            }
            sum += (int) INVOKER.invokeExact();
        }
        return sum;
    }

    public static void main(String[] args) throws Throwable {
        Check.range("constant handle", Check.ROUNDS, i -> (long) (double) WEIGH.invokeExact(i, i % 4L, 1.5, 2f));
        Check.hot("converting", () -> WEIGH.invoke((short) 9, Integer.valueOf(2), 1, 'a'));
        Check.once("inexact", () -> (int) WEIGH.invokeExact(1));
        Check.once("with arguments", () -> WEIGH.invokeWithArguments(8, 2, 3, 4));

        MethodHandle virtual = LOOKUP.findVirtual(Parent.class, "name", methodType(String.class));
        MethodHandle special = Child.LOOKUP.findSpecial(Parent.class, "name", methodType(String.class), Child.class);
        MethodHandle size = LOOKUP.findVirtual(List.class, "size", methodType(int.class));
        MethodHandle create = LOOKUP.findConstructor(Child.class, methodType(void.class));
        MethodHandle getter = LOOKUP.findGetter(Parent.class, "total", long.class);
        MethodHandle setter = LOOKUP.findSetter(Parent.class, "total", long.class);
        MethodHandle label = LOOKUP.findStaticGetter(Parent.class, "label", String.class);
        Check.hot("virtual", () -> virtual.invoke(new Parent()) + " " + virtual.invoke(create.invoke()));
        Check.hot("special", () -> (String) special.invokeExact(new Child()));
        Check.hot("interface", () -> (int) size.invoke(List.of(1, 2)) + (int) size.invoke(new ArrayList<>()));
        Check.hot("null receiver", () -> (String) virtual.invokeExact((Parent) null));
        Check.hot("fields", () -> {
            Parent parent = new Parent();
            setter.invokeExact(parent, 1L << 40);
            return (String) label.invokeExact() + (long) getter.invokeExact(parent);
        });
        Check.once("revealed", () -> LOOKUP.revealDirect(LOOKUP.unreflect(Parent.class.getDeclaredMethod("name"))));
        Check.once("absent", () -> LOOKUP.findStatic(Parent.class, "absent", methodType(void.class)));
        Check.once("inaccessible", Check.withoutMessage(() -> LOOKUP.findGetter(String.class, "hash", int.class)));

        MethodHandle swapped = MethodHandles.permuteArguments(MethodHandles.insertArguments(WEIGH, 2, 0.5, 4f),
                methodType(double.class, long.class, int.class), 1, 0);
        MethodHandle divides = MethodHandles.explicitCastArguments(
                MethodHandles.insertArguments(swapped, 1, 1000), methodType(double.class, int.class));
        MethodHandle recovers = MethodHandles.catchException(divides, ArithmeticException.class,
                find("recover", double.class, ArithmeticException.class, int.class));
        MethodHandle guarded = MethodHandles.guardWithTest(find("isEven", boolean.class, int.class), recovers,
                MethodHandles.dropArguments(MethodHandles.constant(double.class, 7.0), 0, int.class));
        Check.range("combinators", Check.ROUNDS, i -> (long) (double) guarded.invokeExact(i % 11));
        MethodHandle asList =
                LOOKUP.findStatic(java.util.Arrays.class, "asList", methodType(List.class, Object[].class));
        Check.hot("collecting", () -> asList.invoke(1, "two", 3.0));
        Check.once("mutable call site", MethodHandleCalls::retargetedInALoop);
    }
}
