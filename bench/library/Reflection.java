package library;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;

/** What frameworks ask about objects and classes, and the services of the VM that they lean on. */
final class Reflection {
    private static final Object[] OBJECTS = {"text", 1, 2.0, new ArrayList<>(), new int[3], new String[2], 'c', 5L};
    private static final Class<?>[] CLASSES = {Number.class, Comparable.class, String.class, Object[].class};
    private static final ThreadLocal<int[]> COUNTER = ThreadLocal.withInitial(() -> new int[1]);

    private Reflection() {}

    static long classQueries() {
        long sum = 0;
        for (int i = 0; i < 100_000; i++) {
            Object object = OBJECTS[i % OBJECTS.length];
            Class<?> type = object.getClass();
            if (type.isArray()) sum += Array.getLength(object);
            if (Modifier.isFinal(type.getModifiers()) && !type.isInterface() && !type.isPrimitive()) sum++;
            for (Class<?> above = type; above != null; above = above.getSuperclass()) sum++;
        }
        return sum;
    }

    static long instanceTests() {
        long sum = 0;
        for (int i = 0; i < 100_000; i++) {
            Object object = OBJECTS[i % OBJECTS.length];
            Class<?> type = CLASSES[i / OBJECTS.length % CLASSES.length];
            sum += (type.isInstance(object) ? 1 : 0) + (type.isAssignableFrom(object.getClass()) ? 2 : 0);
        }
        return sum;
    }

    static long invoke() throws ReflectiveOperationException {
        Method method = String.class.getMethod("charAt", int.class);
        long sum = 0;
        for (int i = 0; i < 100_000; i++) sum += (Character) method.invoke(OBJECTS[0], i & 3);
        return sum;
    }

    static long threadLocals() {
        COUNTER.remove();
        for (int i = 0; i < 500_000; i++) COUNTER.get()[0] += i & 3;
        return COUNTER.get()[0];
    }

    static long clocks() {
        long count = 0;
        for (int i = 0; i < 20_000; i++) count += System.nanoTime() != 0 && System.currentTimeMillis() != 0 ? 1 : 0;
        return count;
    }
}
