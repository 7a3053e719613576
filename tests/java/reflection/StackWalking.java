package reflection;

import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import support.Check;

/** StackWalker, and the methods that ask who called them. */
public class StackWalking {
    static final StackWalker WALKER = StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE);

    static class Callee {
        public static Class<?> caller() {
            return WALKER.getCallerClass();
        }

        public static List<String> frames(StackWalker walker) {
            return walker.walk(frames -> frames.limit(3).map(StackFrame::getMethodName).toList());
        }
    }

    static <T> T descend(int depth, Callable<T> atBottom) throws Exception {
        return depth == 0 ? atBottom.call() : descend(depth - 1, atBottom);
    }

    static Object describe(long unused, String[] too) {
        StackFrame frame = WALKER.walk(frames -> frames.findFirst()).get();
        return List.of(frame.getDeclaringClass(), frame.getDescriptor(), frame.getMethodType(),
                frame.getByteCodeIndex(), frame.isNativeMethod(), frame.toStackTraceElement());
    }

    static Object reflectively(Option option) throws Exception {
        return Callee.class.getMethod("frames", StackWalker.class).invoke(null, StackWalker.getInstance(option));
    }

    public static void main(String[] args) {
        Check.once("reflection shown", () -> reflectively(Option.SHOW_REFLECT_FRAMES));
        Check.hot("reflection hidden", () -> reflectively(Option.RETAIN_CLASS_REFERENCE));
        Check.hot("one frame", () -> describe(0, args));
        Check.hot("many batches", () -> descend(40, () -> WALKER.walk(frames -> frames.count())));
        Check.once("hidden frames", () -> StackWalker.getInstance(Option.SHOW_HIDDEN_FRAMES)
                .walk(frames -> frames.limit(2).map(StackFrame::getMethodName).toList()));
        Check.hot("caller", () -> Callee.caller());
        Check.hot("caller of a method reference", ((Supplier<Object>) Callee::caller)::get);
        Check.hot("caller through reflection", () -> Callee.class.getMethod("caller").invoke(null));
        Check.hot("caller through a handle", () -> MethodHandles.lookup()
                .findStatic(Callee.class, "caller", MethodType.methodType(Class.class)).invoke());
        Check.hot("lookup through reflection", () -> MethodHandles.class.getMethod("lookup").invoke(null).toString());
        Check.once("forName through a handle", () -> MethodHandles.lookup()
                .findStatic(Class.class, "forName", MethodType.methodType(Class.class, String.class))
                .invoke(Callee.class.getName()));
        Check.once("used too late", () -> WALKER.walk(frames -> frames).count());
    }
}
