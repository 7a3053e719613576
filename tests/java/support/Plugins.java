package support;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.ref.Reference;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;

/** A loader with its own copy of each class that has "Plugin" in its nested name, for tests that drop loaders. */
public class Plugins extends ClassLoader {
    private static final Map<String, byte[]> FILES = new ConcurrentHashMap<>();

    public static byte[] bytesOf(String name) {
        return FILES.computeIfAbsent(name, unused -> {
            try (InputStream in = ClassLoader.getSystemResourceAsStream(name.replace('.', '/') + ".class")) {
                return in.readAllBytes();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.contains("$Plugin")) return super.loadClass(name, resolve);
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : define(bytesOf(name));
        }
    }

    public Class<?> define(byte[] bytes) {
        return defineClass(null, bytes, 0, bytes.length);
    }

    public Class<?> copyOf(Class<?> type) throws ClassNotFoundException {
        return loadClass(type.getName());
    }

    /** A copy in which `number` has replaced each 0000000, such as that in the class's name. */
    public Class<?> numbered(Class<?> type, int number) {
        String file = new String(bytesOf(type.getName()), StandardCharsets.ISO_8859_1);
        String digits = Integer.toString(10_000_000 + number % 10_000_000).substring(1);
        return define(file.replace("0000000", digits).getBytes(StandardCharsets.ISO_8859_1));
    }

    @SuppressWarnings("unchecked")
    public static <T> T instance(Class<?> type) throws ReflectiveOperationException {
        return (T) type.getConstructor().newInstance();
    }

    /** Runs `work` on a thread that then ends, so that no stale word on a stack keeps what it has touched. */
    public static <T> T elsewhere(Callable<T> work) throws Exception {
        FutureTask<T> task = new FutureTask<>(work);
        Thread thread = new Thread(task);
        thread.start();
        thread.join();
        return task.get();
    }

    /** Some rounds are needed where a cleaner or a finalizer has to let go first. */
    public static boolean isCollected(Reference<?> reference, int rounds) throws InterruptedException {
        for (int round = 0; round < rounds && !reference.refersTo(null); round++) {
            Thread.sleep(round * round);
            System.gc();
        }
        return reference.refersTo(null);
    }
}
