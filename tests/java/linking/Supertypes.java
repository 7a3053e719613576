package linking;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import support.Assembler;
import support.Await;
import support.Check;

/** The order in which a class's supertypes are loaded and checked, and circles among them (JVMS 5.3.5). */
public class Supertypes {
    private static final Assembler CLASSES = new Assembler("""
            class public interface abstract p/Open
            class public interface abstract p/Sealed, permits p/Other
            class interface abstract q/Local
            class public final p/Final
            class public p/ClassBeforeMissing extends p/Missing implements p/Open p/Final p/AlsoMissing
            class public p/SealedThenLocal implements p/Sealed q/Local
            class public p/LocalThenSealed implements q/Local p/Sealed
            class public p/FinalAndLocal extends p/Final implements q/Local
            class public p/Itself extends p/Itself
            class public p/First extends p/Second
            class public p/Second extends p/Third
            class public p/Third extends p/First
            class public p/Outside extends p/Second
            class public interface abstract p/Left implements p/Open p/Right
            class public interface abstract p/Right implements p/Left
            class public p/Top implements p/Open
            class public p/Middle extends p/Top
            class public p/Bottom extends p/Middle
            """);

    /** It locks one name at a time, as the JDK's own loaders do. */
    static class Parallel extends ClassLoader {
        static {
            registerAsParallelCapable();
        }

        final List<String> asked = new ArrayList<>();
        final Map<String, Semaphore> gates = new ConcurrentHashMap<>();

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            synchronized (asked) {
                asked.add(name);
            }
            Semaphore gate = gates.remove(name);
            if (gate != null) gate.acquireUninterruptibly();
            byte[] bytes = CLASSES.classFile(name);
            if (bytes == null) throw new ClassNotFoundException(name);
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    static void alone(String name) {
        Parallel loader = new Parallel();
        try {
            Check.print(name, loader.loadClass(name));
        } catch (ClassNotFoundException | LinkageError e) {
            Check.print(name, e.toString().replaceAll("@\\p{XDigit}+", ""));
        }
        Check.print("  asked for", loader.asked);
    }

    /** Each thread takes the lock of its own name. Then they go on in turn, each until it needs another's lock. */
    static void together(String... names) throws InterruptedException {
        Parallel loader = new Parallel();
        Object[] outcomes = new Object[names.length];
        Thread[] threads = new Thread[names.length];
        Semaphore[] gates = new Semaphore[names.length];
        for (int i = 0; i < names.length; i++) {
            int own = i;
            loader.gates.put(names[own], gates[own] = new Semaphore(0));
            Check.Case load = Check.withoutMessage(() -> loader.loadClass(names[own]));
            threads[own] = Await.daemon(names[own], () -> outcomes[own] = load.run());
            Await.until(gates[own]::hasQueuedThreads);
        }
        for (int i = 0; i < names.length; i++) {
            Thread thread = threads[i];
            gates[i].release();
            Await.until(() -> thread.getState() == Thread.State.BLOCKED || !thread.isAlive());
        }
        for (Thread thread : threads) thread.join();
        Check.print(String.join(" and ", names), outcomes);
    }

    public static void main(String[] args) throws Exception {
        for (String name : "ClassBeforeMissing SealedThenLocal LocalThenSealed FinalAndLocal Itself First Outside Left"
                .split(" ")) {
            alone("p." + name);
        }
        together("p.Left", "p.Right");
        together("p.First", "p.Second", "p.Third");
        together("p.Bottom", "p.Middle", "p.Top");
    }
}
