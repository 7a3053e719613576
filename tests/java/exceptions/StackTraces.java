package exceptions;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntSupplier;
import support.Check;

/** Traces name the same methods and lines whether their frames are interpreted, compiled or inlined. */
public class StackTraces {
    static class Custom extends RuntimeException {
        Custom() {
            super("the exception's own constructors are left out");
        }
    }

    static class Built {
        Built(int divisor) {
            leaf(divisor);
        }
    }

    static class Broken {
        static int value = leaf(0);
    }

    static int leaf(int divisor) {
        int doubled = divisor * 2;
        return 100
                / doubled;
    }

    static int middle(int divisor) {
        leaf(1);
        return leaf(divisor) + 1;
    }

    synchronized int outer(int divisor) {
        return middle(divisor);
    }

    static int recurse(int depth) {
        return depth == 0 ? leaf(0) : recurse(depth - 1) + 1;
    }

    /** The frames above Check's, which differ between its first call and the rest. */
    static List<StackTraceElement> frames(StackTraceElement[] trace) {
        List<StackTraceElement> frames = new ArrayList<>();
        for (int i = 0; !trace[i].getMethodName().equals("traceOf"); i++) {
            frames.add(trace[i]);
        }
        return frames;
    }

    static Object traceOf(Check.Action action) {
        try {
            action.run();
            return "nothing thrown";
        } catch (Throwable e) {
            return frames(Objects.requireNonNullElse(e.getCause(), e).getStackTrace());
        }
    }

    static void check(String label, Check.Action action) {
        Check.hot(label, () -> traceOf(action));
    }

    public static void main(String[] args) throws Exception {
        StackTraces receiver = new StackTraces();
        Check.range("warm-up", Check.ROUNDS, i -> receiver.outer(i + 1));
        check("inlined", () -> receiver.outer(0));
        check("constructor", () -> new Built(0));
        check("explicit", () -> { throw new Custom(); });
        check("recursive", () -> recurse(3));
        check("null receiver", () -> ((StackTraces) null).outer(1));
        check("library", () -> List.of(1).iterator().remove());
        check("native", () -> System.arraycopy(args, 0, args, 0, 1));
        check("intrinsic", () -> Math.addExact(Integer.MAX_VALUE, args.length + 1));
        check("string index", () -> "abc".charAt(3));
        IntSupplier lambda = () -> middle(0);
        check("lambda classes are hidden", lambda::getAsInt);
        MethodHandle handle = MethodHandles.lookup()
                .findStatic(StackTraces.class, "middle", MethodType.methodType(int.class, int.class));
        check("method handles are hidden", () -> { int result = (int) handle.invokeExact(0); });

        Check.print("class initialiser", traceOf(() -> Broken.value++));
        Check.print(
                "reflection", traceOf(() -> StackTraces.class.getDeclaredMethod("leaf", int.class).invoke(null, 0)));
        Check.print("after a long loop", traceOf(() -> {
            for (int i = 100_000; ; i--) {
                middle(i);
            }
        }));
        Check.hot("current thread", () -> List.of(Thread.currentThread().getStackTrace()).subList(0, 3));
        try {
            recurse(2000);
        } catch (ArithmeticException e) {
            Check.print("longest trace", e.getStackTrace().length);
        }
    }
}
