package reflection;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import support.Check;

/** Every pairing of array type and value type, for java.lang.reflect.Array and System.arraycopy. */
public class ArrayAccess {
    static final List<Object> VALUES =
            Arrays.asList(true, (byte) -2, 'c', (short) -4, 16777217, Long.MAX_VALUE, 0.1f, 0.1, "text", null);
    static final List<String> NAMES = List.of("Boolean", "Byte", "Char", "Short", "Int", "Long", "Float", "Double");
    static final List<Class<?>> TYPES = List.of(boolean.class, byte.class, char.class, short.class, int.class,
            long.class, float.class, double.class, String.class);

    static Object call(Method method, Object... arguments) throws Throwable {
        try {
            return method.invoke(null, arguments);
        } catch (java.lang.reflect.InvocationTargetException e) {
            throw e.getCause();
        }
    }

    static void access(Class<?> element) throws Exception {
        Object array = Array.newInstance(element, 1);
        for (Object value : VALUES) {
            Check.once(element + " set " + value, () -> {
                Array.set(array, 0, value);
                return Array.get(array, 0);
            });
        }
        for (int i = 0; i < NAMES.size(); i++) {
            Method getter = Array.class.getMethod("get" + NAMES.get(i), Object.class, int.class);
            Method setter = Array.class.getMethod("set" + NAMES.get(i), Object.class, int.class, TYPES.get(i));
            Object value = VALUES.get(i);
            Check.once(element + " " + getter.getName(), () -> call(getter, array, 0));
            Check.once(element + " " + setter.getName(), () -> Arrays.asList(call(setter, array, 0, value),
                    Array.get(array, 0)));
        }
    }

    static void copy(Object source, int from, Object target, int to, int length) {
        Check.once("copy", Check.doing(() -> System.arraycopy(source, from, target, to, length)));
        Check.print("leaves", target);
    }

    public static void main(String[] args) throws Exception {
        for (Class<?> element : TYPES) {
            access(element);
        }
        Check.once("nested", () -> Array.newInstance(int[].class, 2, 1));
        Check.once("negative inside", () -> Array.newInstance(int.class, 0, -3));
        Check.once("no dimensions", () -> Array.newInstance(int.class, new int[0]));
        Check.once("too deep", () -> Array.newInstance(int[].class, new int[255]));
        Check.once("null", () -> Array.getLength(null));

        List<Object> operands = Arrays.asList(null, "text", new int[] {1, 2}, new long[2], new Object[] {"a", 1},
                new String[] {"b", null}, new Integer[2]);
        for (Object source : operands) {
            for (Object target : operands) {
                copy(source, 0, target, 0, 2);
            }
        }
        for (Object array : List.of(new byte[2], new String[2])) {
            for (int[] range : new int[][] {{-1, 0, 1}, {0, -1, 1}, {0, 0, -1}, {2, 0, 1}, {0, 2, 1}, {2, 2, 0},
                    {3, 0, 0}, {Integer.MAX_VALUE, 0, Integer.MAX_VALUE}}) {
                copy(array, range[0], array, range[1], range[2]);
            }
        }
    }
}
