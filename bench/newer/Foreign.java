package newer;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Random;

final class Foreign {
    private static final int LENGTH = 4000;
    private static final Linker LINKER = Linker.nativeLinker();
    private static final MethodHandle ABS = function("abs", FunctionDescriptor.of(JAVA_INT, JAVA_INT));
    private static final MethodHandle CRITICAL_ABS =
            function("abs", FunctionDescriptor.of(JAVA_INT, JAVA_INT), Linker.Option.critical(false));
    private static final MethodHandle QSORT =
            function("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS));
    private static final MemorySegment COMPARE = comparator();
    private static final MemorySegment NUMBERS =
            Arena.ofAuto().allocateFrom(JAVA_INT, new Random(1).ints(LENGTH, 0, 1000).toArray());

    private static MethodHandle function(String name, FunctionDescriptor type, Linker.Option... options) {
        return LINKER.downcallHandle(LINKER.defaultLookup().findOrThrow(name), type, options);
    }

    private static int compare(MemorySegment left, MemorySegment right) {
        return Integer.compare(left.get(JAVA_INT, 0), right.get(JAVA_INT, 0));
    }

    private static MemorySegment comparator() {
        var toInt = ADDRESS.withTargetLayout(JAVA_INT);
        var type = FunctionDescriptor.of(JAVA_INT, toInt, toInt);
        try {
            var target = MethodHandles.lookup().findStatic(Foreign.class, "compare", type.toMethodType());
            return LINKER.upcallStub(target, type, Arena.global());
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException(failure);
        }
    }

    static long downcalls() throws Throwable {
        long sum = 0;
        for (int i = 0; i < 1_000_000; i++) sum += (int) ABS.invokeExact(-i);
        return sum;
    }

    static long criticalDowncalls() throws Throwable {
        long sum = 0;
        for (int i = 0; i < 1_000_000; i++) sum += (int) CRITICAL_ABS.invokeExact(-i);
        return sum;
    }

    static long upcalls() throws Throwable {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment copy = arena.allocate(JAVA_INT, LENGTH).copyFrom(NUMBERS);
            QSORT.invokeExact(copy, (long) LENGTH, JAVA_INT.byteSize(), COMPARE);
            return copy.getAtIndex(JAVA_INT, LENGTH / 2);
        }
    }

    private static int sum(MemorySegment numbers, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) sum += numbers.getAtIndex(JAVA_INT, i);
        return sum;
    }

    static long sumSegment() {
        long sum = 0;
        for (int round = 0; round < 1000; round++) sum += sum(NUMBERS, LENGTH);
        return sum;
    }

    private static int sumAll(MemorySegment numbers) {
        int sum = 0;
        for (long i = 0; i < numbers.byteSize() / 4; i++) sum += numbers.getAtIndex(JAVA_INT, i);
        return sum;
    }

    static long sumWithLongIndex() {
        long sum = 0;
        for (int round = 0; round < 1000; round++) sum += sumAll(NUMBERS);
        return sum;
    }

    private static void scale(MemorySegment from, MemorySegment to, int count) {
        for (int i = 0; i < count; i++) to.set(JAVA_FLOAT, 4L * i, from.get(JAVA_INT, 4L * i) * 0.5f);
    }

    static long scaleSegment() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment scaled = arena.allocate(JAVA_FLOAT, LENGTH);
            for (int round = 0; round < 1000; round++) scale(NUMBERS, scaled, LENGTH);
            return (long) scaled.getAtIndex(JAVA_FLOAT, 7);
        }
    }
}
