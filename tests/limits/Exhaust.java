import java.io.FileInputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import support.Assembler;

/** Uses up what its argument names, prints the error, and shows that the VM still works. */
public class Exhaust {
    private static final List<Object> kept = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        try {
            switch (args[0]) {
                case "heap" -> fillHeap();
                case "threads" -> startThreads();
                case "metadata" -> defineClasses(Integer.MAX_VALUE, loader -> loader);
                case "soft-metadata" -> defineClasses(100, SoftReference::new);
                case "files" -> openFiles(200);
                case "stack" -> initialiseDeepHierarchy();
                case "paths" -> searchLattice();
                case "recursion" -> descend(1000);
                default -> {}
            }
        } catch (VirtualMachineError | NoSuchFieldException | IOException e) {
            kept.clear();
            System.out.println(e);
        }
        System.out.println(IntStream.range(0, 100_000).mapToObj(Integer::toString).distinct().count());
    }

    /** Reflection makes each level take machine stack in the interpreter too. */
    static void descend(int levels) throws Exception {
        if (levels > 0) {
            Exhaust.class.getDeclaredMethod("descend", int.class).invoke(null, levels - 1);
        }
    }

    private static void fillHeap() {
        while (true) {
            kept.add(new byte[100_000]);
        }
    }

    private static void openFiles(int count) throws IOException {
        if (count > 0) {
            try (FileInputStream file = new FileInputStream("/dev/null")) {
                openFiles(count - 1);
            }
        }
    }

    private static void startThreads() {
        while (true) {
            Thread thread = new Thread(LockSupport::park);
            thread.setDaemon(true);
            thread.start();
        }
    }

    private static void defineClasses(int count, UnaryOperator<Object> hold) {
        StringBuilder source = new StringBuilder("class public C\n");
        for (int i = 0; i < 5000; i++) {
            source.append("method public native m").append(i).append(" ()V\n");
        }
        byte[] bytes = new Assembler(source.toString()).classFile("C");
        for (int i = 0; i < count; i++) {
            kept.add(hold.apply(new ClassLoader() {
                final Class<?> defined = defineClass("C", bytes, 0, bytes.length);
            }));
        }
    }

    /** Each class is loaded and linked in turn, so that only initialising has to recurse. */
    private static void initialiseDeepHierarchy() throws Exception {
        int depth = 6000;
        StringBuilder source = new StringBuilder("class public C0\n");
        for (int i = 1; i <= depth; i++) {
            source.append("class public C").append(i).append(" extends C").append(i - 1).append('\n');
        }
        Assembler classes = new Assembler(source.toString());
        for (int i = 0; i <= depth; i++) {
            classes.loadClass("C" + i).getDeclaredFields();
        }
        Thread small = new Thread(null, () -> {
            try {
                Class.forName("C" + depth, true, classes);
            } catch (StackOverflowError | ClassNotFoundException e) {
                System.out.println(e);
            }
        }, "small", 1);
        small.start();
        small.join();
    }

    /** There are 10^16 paths from the last interface to the first. */
    private static void searchLattice() throws Exception {
        StringBuilder source = new StringBuilder("class public interface abstract I0, class public interface abstract I1\n");
        for (int i = 2; i <= 80; i++) {
            source.append("class public interface abstract I%d implements I%d I%d\n".formatted(i, i - 1, i - 2));
        }
        MethodHandles.lookup().findStaticGetter(new Assembler(source.toString()).loadClass("I80"), "f", int.class);
    }
}
