package world;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Reaches fields and elements through Unsafe, behind the back of what the JIT remembers about them. */
final class Handles {
    private static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);
    private static final VarHandle I = field("i", int.class);
    private static final VarHandle J = field("j", long.class);

    private static VarHandle field(String name, Class<?> type) {
        try {
            return MethodHandles.lookup().findVarHandle(Node.class, name, type);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static int getAndAdd(Node node, int x) {
        return node == null ? 0 : (int) I.getAndAdd(node, x);
    }

    static long exchange(Node node, long x) {
        return node == null ? 0 : (long) J.compareAndExchange(node, node.j & ~(x & 1), x);
    }

    static int getAndSet(int[] array, int x) {
        return array == null || array.length == 0 ? 0 : (int) INTS.getAndSet(array, 0, x);
    }
}
