// java: 25
// flags: --enable-native-access=ALL-UNNAMED
package foreign;

import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import support.Check;
import support.Garbage;

/** Calls to the C library, and calls to Java through function pointers, with each class of argument and result. */
public class Calls {
    static final Linker LINKER = Linker.nativeLinker();
    static final MethodHandle STRLEN = function("strlen", FunctionDescriptor.of(JAVA_LONG, ADDRESS));
    static final MethodHandle LDEXP = function("ldexp", FunctionDescriptor.of(JAVA_DOUBLE, JAVA_DOUBLE, JAVA_INT));

    static MethodHandle function(String name, FunctionDescriptor descriptor, Linker.Option... options) {
        return LINKER.downcallHandle(LINKER.defaultLookup().findOrThrow(name), descriptor, options);
    }

    static MemorySegment pointerTo(String name, FunctionDescriptor descriptor, Arena arena) throws Exception {
        return LINKER.upcallStub(MethodHandles.lookup().findStatic(Calls.class, name, descriptor.toMethodType()), descriptor, arena);
    }

    static int compare(MemorySegment first, MemorySegment second) {
        Garbage.kilobytes(4);
        return Integer.compare(first.get(JAVA_INT, 0), second.get(JAVA_INT, 0));
    }

    static MemorySegment inOtherThread(MemorySegment argument) {
        Check.print("in a thread of C, a daemon", Thread.currentThread().isDaemon());
        return MemorySegment.ofAddress(argument.address() + 1);
    }

    static Object describe(Object value) {
        return value instanceof MemorySegment segment ? Arrays.toString(segment.toArray(JAVA_INT)) : value;
    }

    static Object echo(int chosen, Object[] arguments) {
        Check.print("  given", Arrays.stream(arguments).map(Calls::describe).toList());
        return arguments[chosen];
    }

    static Object sample(MemoryLayout layout, int seed, Arena arena) {
        if (layout instanceof GroupLayout) {
            MemorySegment segment = arena.allocate(layout);
            for (int i = 0; i < layout.byteSize() / 4; i++) segment.setAtIndex(JAVA_INT, i, seed * 1000 + i);
            return segment;
        }
        Class<?> type = ((ValueLayout) layout).carrier();
        if (type == boolean.class) return seed % 2 == 0;
        if (type == byte.class) return (byte) -seed;
        if (type == char.class) return (char) (60000 + seed);
        if (type == short.class) return (short) (-300 * seed);
        if (type == int.class) return -70000 * seed;
        if (type == long.class) return -(long) seed << 40;
        if (type == float.class) return seed + 0.5f;
        return seed + 0.25;
    }

    /** Calls Java by way of C's convention, and has it give one of its arguments back. */
    static Object roundTrip(int chosen, List<MemoryLayout> layouts) throws Throwable {
        FunctionDescriptor descriptor = FunctionDescriptor.of(layouts.get(chosen), layouts.toArray(MemoryLayout[]::new));
        MethodHandle echo = MethodHandles.lookup().unreflect(Calls.class.getDeclaredMethod("echo", int.class, Object[].class));
        echo = MethodHandles.insertArguments(echo, 0, chosen).asCollector(Object[].class, layouts.size());
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment pointer = LINKER.upcallStub(echo.asType(descriptor.toMethodType()), descriptor, arena);
            List<Object> arguments = new ArrayList<>();
            if (layouts.get(chosen) instanceof GroupLayout) arguments.add(arena);
            for (int i = 0; i < layouts.size(); i++) arguments.add(sample(layouts.get(i), i + 1, arena));
            return describe(LINKER.downcallHandle(pointer, descriptor).invokeWithArguments(arguments));
        }
    }

    static void theLibrary(Arena arena) throws Throwable {
        MemorySegment text = arena.allocateFrom("foreign");
        Check.hot("strlen", () -> (long) STRLEN.invokeExact(text));
        Check.range("ldexp", Check.ROUNDS, i -> (long) (double) LDEXP.invokeExact(1.5, i % 40));
        MethodHandle divide = function("ldiv", FunctionDescriptor.of(MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG), JAVA_LONG, JAVA_LONG));
        Check.once("ldiv", () -> ((MemorySegment) divide.invoke(arena, 47L, 5L)).toArray(JAVA_LONG));

        MethodHandle print = function("snprintf", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS, JAVA_INT, JAVA_DOUBLE, ADDRESS),
                Linker.Option.firstVariadicArg(3));
        MemorySegment buffer = arena.allocate(64);
        Check.once("variadic", () -> print.invoke(buffer, 64L, arena.allocateFrom("%d %.2f %s"), -7, 2.5, text) + " " + buffer.getString(0));

        MethodHandle close = function("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT), Linker.Option.captureCallState("errno"));
        MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
        Check.once("errno", () -> close.invoke(state, -1) + " " + state.get(JAVA_INT, 0));

        MethodHandle critical = function("strlen", FunctionDescriptor.of(JAVA_LONG, ADDRESS), Linker.Option.critical(true));
        Check.hot("inside an array", () -> (long) critical.invokeExact(MemorySegment.ofArray(new byte[] {1, 2, 3, 4, 0}).asSlice(1)));

        AddressLayout toInt = ADDRESS.withTargetLayout(JAVA_INT);
        MemorySegment comparator = pointerTo("compare", FunctionDescriptor.of(JAVA_INT, toInt, toInt), arena);
        MemorySegment numbers = arena.allocateFrom(JAVA_INT, new java.util.Random(1).ints(2000).toArray());
        function("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS)).invoke(numbers, 2000L, 4L, comparator);
        Check.print("qsort", Arrays.hashCode(numbers.toArray(JAVA_INT)));

        MemorySegment thread = arena.allocate(JAVA_LONG), result = arena.allocate(JAVA_LONG);
        function("pthread_create", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, ADDRESS, ADDRESS)).invoke(thread, MemorySegment.NULL,
                pointerTo("inOtherThread", FunctionDescriptor.of(ADDRESS, ADDRESS), arena), MemorySegment.ofAddress(41));
        function("pthread_join", FunctionDescriptor.of(JAVA_INT, JAVA_LONG, ADDRESS)).invoke(thread.get(JAVA_LONG, 0), result);
        Check.print("its result", result.get(JAVA_LONG, 0));
    }

    public static void main(String[] args) throws Throwable {
        try (Arena arena = Arena.ofShared()) {
            theLibrary(arena);
        }
        List<MemoryLayout> kinds = List.of(JAVA_BOOLEAN, JAVA_BYTE, JAVA_CHAR, JAVA_SHORT, JAVA_INT, JAVA_LONG, JAVA_FLOAT, JAVA_DOUBLE,
                MemoryLayout.structLayout(JAVA_INT, JAVA_FLOAT), MemoryLayout.structLayout(JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT),
                MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG), MemoryLayout.structLayout(JAVA_DOUBLE, JAVA_LONG),
                MemoryLayout.structLayout(JAVA_LONG, JAVA_DOUBLE), MemoryLayout.structLayout(MemoryLayout.sequenceLayout(21, JAVA_INT)));
        for (int i = 0; i < kinds.size(); i++) {
            int chosen = i;
            Check.once("alone", () -> roundTrip(0, List.of(kinds.get(chosen))));
            Check.once("among all", () -> roundTrip(chosen, kinds));
        }
        Check.once("more than the vector registers", () -> roundTrip(10, Collections.nCopies(11, JAVA_FLOAT)));
    }
}
