package linking;

import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import support.Assembler;
import support.Check;

/** Threads that race to load, link and initialise a class all get one class, initialised once. */
public class ConcurrentLinking {
    private static final int THREADS = 4;
    private static final AtomicInteger RUNS = new AtomicInteger();

    private static final Assembler CLASSES = new Assembler("""
            class public interface abstract p/Port
              method public value ()I, getstatic p/Slow value I, ireturn
            class public p/Slow implements p/Port
              field static value I
              method static <clinit> ()V
                invokestatic linking/ConcurrentLinking dawdle ()V, bipush 7, putstatic p/Slow value I, return
            class public p/Failing
              method static <clinit> ()V, invokestatic linking/ConcurrentLinking dawdle ()V, iconst_1, iconst_0, idiv
                return
            """);

    static class Parallel extends ClassLoader {
        static {
            registerAsParallelCapable();
        }

        @Override
        protected Class<?> findClass(String name) {
            return defineClass(name, CLASSES.classFile(name), 0, CLASSES.classFile(name).length);
        }
    }

    /** It takes no lock, and counts on the VM's. */
    static class Serial extends ClassLoader {
        @Override
        public Class<?> loadClass(String name) throws ClassNotFoundException {
            byte[] bytes = CLASSES.classFile(name);
            Thread.yield();
            return bytes == null ? super.loadClass(name) : defineClass(name, bytes, 0, bytes.length);
        }
    }

    public static void dawdle() {
        RUNS.incrementAndGet();
        Thread.yield();
    }

    static Set<Object> race(Callable<Object> task) throws InterruptedException {
        Set<Object> outcomes = ConcurrentHashMap.newKeySet();
        CyclicBarrier start = new CyclicBarrier(THREADS);
        Thread[] threads = new Thread[THREADS];
        for (int i = 0; i < THREADS; i++) {
            threads[i] = new Thread(() -> {
                try {
                    start.await();
                    outcomes.add(task.call());
                } catch (Throwable e) {
                    outcomes.add(e.getClass().getSimpleName() + " from " + e.getCause());
                }
            }, "racer");
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        return outcomes;
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 20; round++) {
            ClassLoader loader = round % 2 == 0 ? new Parallel() : new Serial();
            Check.print("value", race(() -> {
                Class<?> slow = Class.forName("p.Slow", true, loader);
                return slow.getMethod("value").invoke(slow.getConstructor().newInstance());
            }));
            Check.print("failure", race(() -> Class.forName("p.Failing", true, loader)).stream().sorted().toList());
            Check.print("initialisers run", RUNS.getAndSet(0));
        }
        for (String name : new String[] {"java.util.concurrent.Phaser", "[[Ljava.text.ChoiceFormat;"}) {
            Check.print(name, race(() -> Class.forName(name, true, null)));
        }
    }
}
