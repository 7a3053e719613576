// java: 17
// flags: --add-modules=jdk.incubator.foreign
package memory;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.CountDownLatch;
import support.Await;
import support.Check;

/** A compiled loop that reads a memory segment must notice when another thread closes its scope. */
public class SharedScopes {
    // By name, since only the VMs get the option that makes the module visible.
    static final Class<?> SCOPE = type("ResourceScope");
    static final Class<?> SEGMENT = type("MemorySegment");
    static final MethodHandle READ = reader();

    static Class<?> type(String name) {
        return Class.forName(ModuleLayer.boot().findModule("jdk.incubator.foreign").get(), "jdk.incubator.foreign." + name);
    }

    static MethodHandle reader() {
        try {
            return MethodHandles.publicLookup()
                    .findStatic(type("MemoryAccess"), "getByte", MethodType.methodType(byte.class, SEGMENT))
                    .asType(MethodType.methodType(byte.class, Object.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static void readWhileZero(Object segment, long times) throws Throwable {
        while (times-- != 0 && (byte) READ.invokeExact(segment) == 0) {}
    }

    static boolean tryToClose(AutoCloseable scope) {
        try {
            scope.close();
            return true;
        } catch (Exception stillInUse) {
            return false;
        }
    }

    public static void main(String[] args) throws Throwable {
        AutoCloseable scope = (AutoCloseable) SCOPE.getMethod("newSharedScope").invoke(null);
        Object segment = SEGMENT.getMethod("allocateNative", long.class, SCOPE).invoke(null, 64 << 20, scope);
        CountDownLatch isHot = new CountDownLatch(1);
        Thread reader = Await.daemon("reader", () -> {
            for (int i = 0; i < Check.ROUNDS; i++) readWhileZero(segment, 10);
            isHot.countDown();
            readWhileZero(segment, -1);
        });
        isHot.await();
        Thread.sleep(50);
        Await.until(() -> tryToClose(scope));
        reader.join();
    }
}
