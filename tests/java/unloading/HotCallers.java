package unloading;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import support.Plugins;

/**
 * Lasting code caches and inlines one short-lived class after another. It must not keep them, and must not take
 * a new class for an old one at the same address.
 */
public class HotCallers {
    public static class Plugin0000000 implements IntUnaryOperator {
        static final int STEP = Integer.parseInt("1" + "0000000".substring(4));

        public int applyAsInt(int value) {
            return value + STEP;
        }

        public static int twice(int value) {
            return value + 2 * STEP;
        }

        @Override
        public int hashCode() {
            return STEP;
        }
    }

    static int call(Object operator, int value) {
        return ((IntUnaryOperator) operator).applyAsInt(value);
    }

    static String heat(Class<?> type) throws Throwable {
        Object plugin = Plugins.instance(type);
        Method method = type.getMethod("twice", int.class);
        MethodHandle handle = MethodHandles.lookup().findStatic(type, "twice", MethodType.methodType(int.class, int.class));
        Map<Object, Integer> counts = new HashMap<>();
        int direct = 0, reflected = 0, handled = 0;
        for (int i = 0; i < 12_000; i++) {
            direct = call(plugin, direct);
            reflected = (int) method.invoke(null, reflected);
            handled = (int) handle.invokeExact(handled);
            counts.merge(plugin, 1, Integer::sum);
        }
        return direct + " " + reflected + " " + handled + " " + counts.values();
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 12; round++) {
            int number = round;
            Reference<?> loader = Plugins.elsewhere(() -> {
                Plugins plugins = new Plugins();
                try {
                    System.out.print(heat(plugins.numbered(Plugin0000000.class, number)));
                } catch (Throwable e) {
                    throw new AssertionError(e);
                }
                return new WeakReference<>(plugins);
            });
            System.out.println(", unloaded " + Plugins.isCollected(loader, 20));
        }
    }
}
