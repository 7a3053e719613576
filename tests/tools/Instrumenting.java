import static org.objectweb.asm.Opcodes.*;

import java.lang.annotation.*;
import java.lang.instrument.*;
import java.lang.invoke.*;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.nio.file.*;
import java.security.ProtectionDomain;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.function.*;
import org.objectweb.asm.*;
import org.objectweb.asm.tree.*;

/** An agent, and a program that uses it. Each argument names a scene, which prints what it sees. */
public class Instrumenting {
    static Instrumentation tool;
    static final Map<String, Consumer<ClassNode>> EDITS = new java.util.concurrent.ConcurrentHashMap<>();

    public static void premain(String arguments, Instrumentation given) {
        System.out.println("premain " + arguments);
        install(given);
    }

    public static void agentmain(String arguments, Instrumentation given) {
        System.out.println("agentmain " + arguments);
        install(given);
    }

    static void install(Instrumentation given) {
        edited(bytesOf(Instrumenting.class), type -> {}); // a transformer must not load its own classes
        tool = given;
        var transformer = new ClassFileTransformer() {
            @Override
            public byte[] transform(ClassLoader loader, String name, Class<?> type, ProtectionDomain domain, byte[] bytes) {
                return name != null && EDITS.containsKey(name) ? edited(bytes, EDITS.get(name)) : null;
            }
        };
        tool.addTransformer(transformer, true);
        tool.setNativeMethodPrefix(transformer, "wrapped_");
    }

    // --- Editing classes. Each edit gives the class a new constant pool ---

    static byte[] bytesOf(Class<?> type) {
        try (var in = ClassLoader.getSystemResourceAsStream(type.getName().replace('.', '/') + ".class")) {
            return in.readAllBytes();
        } catch (java.io.IOException e) {
            throw new AssertionError(e);
        }
    }

    static byte[] edited(byte[] bytes, Consumer<ClassNode> edit) {
        byte[] readable = bytes.clone();
        readable[7] = (byte) Math.min(readable[7], 61); // ASM may be older than the JDK
        ClassNode type = new ClassNode();
        new ClassReader(readable).accept(type, 0);
        edit.accept(type);
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.newUTF8("shifts all other constants");
        type.accept(writer);
        return writer.toByteArray();
    }

    static MethodNode method(ClassNode type, String name) {
        return type.methods.stream().filter(each -> (each.name + each.desc).startsWith(name)).findFirst().get();
    }

    static Consumer<ClassNode> returning(String name, Object value) {
        return type -> {
            MethodNode method = method(type, name);
            method.instructions.clear();
            method.localVariables = null;
            method.tryCatchBlocks.clear();
            method.visitLdcInsn(value);
            method.visitInsn(Type.getReturnType(method.desc).getOpcode(IRETURN));
        };
    }

    static Consumer<ClassNode> replacing(Object old, Object value) {
        return type -> {
            for (MethodNode method : type.methods)
                for (AbstractInsnNode each : method.instructions)
                    if (each instanceof LdcInsnNode constant && constant.cst.equals(old)) constant.cst = value;
        };
    }

    static void retransform(Class<?> type, Consumer<ClassNode> edit) throws Exception {
        EDITS.put(Type.getInternalName(type), edit);
        tool.retransformClasses(type);
    }

    static void redefine(Class<?> type, Consumer<ClassNode> edit) throws Exception {
        tool.redefineClasses(new ClassDefinition(type, edited(bytesOf(type), edit)));
    }

    // --- Scenes ---

    interface Greeter { default String greet() { return "old"; } }

    static class Subject implements Greeter {
        int field = 5;
        Subject() {}
        int getter() { return field; }
        static int constant() { return 1; }
        String text() { return "old"; }
        Supplier<String> lambda() { return () -> "old"; }
        String waitAndAnswer(CountDownLatch arrived, CountDownLatch gate) throws Exception {
            arrived.countDown();
            gate.await();
            return "old".concat(" then ").concat(text());
        }
        int fail(Subject other) { return other.field; }
    }

    static class Child extends Subject {}
    static class Late { static String text() { return "old"; } }

    static void everyKindOfCall() throws Throwable {
        Subject subject = new Child();
        Supplier<String> earlier = subject.lambda();
        Method reflected = Subject.class.getDeclaredMethod("text");
        MethodHandle handle = MethodHandles.lookup().unreflect(reflected);
        for (String value : List.of("old", "second", "third")) {
            if (!value.equals("old")) {
                retransform(Subject.class, replacing("old", value).andThen(returning("getter", value.length())));
                retransform(Greeter.class, replacing("old", value));
            }
            Set<String> seen = new TreeSet<>();
            for (int i = 0; i < 3000; i++) {
                seen.addAll(List.of(subject.text(), subject.greet(), earlier.get(), subject.lambda().get(),
                        (String) reflected.invoke(subject), (String) handle.invoke(subject), "#" + subject.getter()));
            }
            System.out.println(seen);
        }
        retransform(Subject.class, type -> {});
        System.out.println(subject.text() + subject.getter());
    }

    static void atLoading() throws Exception {
        EDITS.put("Instrumenting$Late", replacing("old", "changed at loading"));
        System.out.println(Late.text());
        retransform(Late.class, replacing("old", "changed from the first bytes"));
        System.out.println(Late.text());
        EDITS.put("java/util/zip/Adler32", returning("getValue", 42L));
        System.out.println(new java.util.zip.Adler32().getValue());
    }

    static volatile long rounds;

    static void inlinedInRunningLoop() throws Exception {
        for (int value = 2; value < 6; value++) {
            int awaited = value;
            Thread spinner = new Thread(() -> {
                while (Subject.constant() != awaited) rounds++;
            });
            spinner.start();
            for (long start = rounds; rounds < start + 1_000_000;) Thread.sleep(1);
            redefine(Subject.class, returning("constant", value));
            spinner.join();
            System.out.println("saw " + value);
        }
    }

    static int underLock(Object lock) {
        synchronized (lock) {
            return Subject.constant();
        }
    }

    static void blockedAtLock() throws Exception {
        Object lock = new Object();
        for (int i = 0; i < 300_000; i++) rounds += underLock(lock);
        Thread blocked = new Thread(() -> System.out.println(underLock(lock)));
        synchronized (lock) {
            blocked.start();
            while (blocked.getState() != Thread.State.BLOCKED) Thread.sleep(1);
            redefine(Subject.class, returning("constant", 7));
        }
        blocked.join();
    }

    static void oldActivations() throws Exception {
        CountDownLatch gate = new CountDownLatch(1);
        List<java.util.concurrent.FutureTask<String>> answers = new ArrayList<>();
        List<Throwable> failures = new ArrayList<>();
        for (int version = 1; version <= 3; version++) {
            CountDownLatch arrived = new CountDownLatch(1);
            answers.add(new java.util.concurrent.FutureTask<>(() -> new Subject().waitAndAnswer(arrived, gate)));
            new Thread(answers.get(version - 1)).start();
            arrived.await();
            try {
                new Subject().fail(null);
            } catch (NullPointerException e) {
                failures.add(e);
            }
            redefine(Subject.class, replacing("old", "version " + version));
            System.gc();
        }
        gate.countDown();
        for (var answer : answers) System.out.println(answer.get());
        System.gc();
        for (Throwable failure : failures) System.out.println(failure.getStackTrace()[0].getMethodName());
        try {
            new Subject().fail(null);
        } catch (NullPointerException e) {
            System.out.println(e.getMessage() + " at " + e.getStackTrace()[0]);
        }
    }

    static void refusals() throws Exception {
        Map<String, Consumer<ClassNode>> edits = new LinkedHashMap<>();
        edits.put("add field", type -> type.visitField(0, "more", "I", null, null));
        edits.put("add method", type -> type.visitMethod(ACC_NATIVE, "more", "()V", null, null));
        edits.put("delete method", type -> type.methods.remove(method(type, "fail")));
        edits.put("method flags", type -> method(type, "text").access |= ACC_SYNCHRONIZED);
        edits.put("class flags", type -> type.access |= ACC_FINAL);
        edits.put("interfaces", type -> type.interfaces.clear());
        edits.put("name", type -> type.name = "Other");
        edits.put("nest", type -> type.nestHostClass = "Other");
        edits.put("version", type -> type.version = 200);
        edits.put("unverifiable", returning("getter", "text"));
        for (var edit : edits.entrySet()) attempt(edit.getKey(), () -> redefine(Subject.class, edit.getValue()));
        attempt("truncated", () -> tool.redefineClasses(new ClassDefinition(Subject.class, Arrays.copyOf(bytesOf(Subject.class), 99))));
        attempt("array", () -> tool.retransformClasses(int[].class));
        attempt("one of two", () -> tool.redefineClasses(
                new ClassDefinition(Subject.class, edited(bytesOf(Subject.class), replacing("old", "new"))),
                new ClassDefinition(Child.class, new byte[] {1, 2})));
        Runnable hidden = () -> {};
        System.out.println(new Subject().text() + " " + tool.isModifiableClass(hidden.getClass()));
    }

    interface Step { void run() throws Throwable; }

    static void attempt(String name, Step step) {
        try {
            step.run();
            System.out.println(name + ": done");
        } catch (Throwable e) {
            System.out.println(name + ": " + e);
        }
    }

    static long useLibrary() {
        long sum = 0;
        for (int i = 0; i < 200_000; i++) sum += Long.bitCount(i) + (long) Math.cbrt(8) + new BitSet().size();
        return sum;
    }

    static void libraryClasses() throws Exception {
        System.out.println(useLibrary());
        retransform(BitSet.class, returning("size", 1));
        System.out.println(useLibrary());
        tool.retransformClasses(Object.class, String.class, Class.class, Thread.class, Math.class, HashMap.class);
        System.out.println(useLibrary());
    }

    /** HotSpot keeps using its intrinsics, so only tamp runs this. */
    static void intrinsics() throws Exception {
        useLibrary();
        retransform(Long.class, returning("bitCount", 1));
        retransform(Math.class, returning("cbrt", 10.0));
        System.out.println(useLibrary());
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Label { String value(); long number() default 3; }

    @Label("class")
    static class Labelled {
        @Label("field") int field;
        @Label(value = "method", number = 1L << 40) void run(@Label("parameter") int argument) {}
    }

    static void annotations() throws Exception {
        Method earlier = Labelled.class.getDeclaredMethod("run", int.class);
        redefine(Labelled.class, type -> {
            type.visibleAnnotations.get(0).values.set(1, "new class");
            method(type, "run").visibleAnnotations.get(0).values.set(1, "new method");
        });
        Method later = Labelled.class.getDeclaredMethod("run", int.class);
        for (var each : List.of(earlier, later, later.getParameters()[0], Labelled.class, Labelled.class.getDeclaredField("field")))
            System.out.println(each.getAnnotation(Label.class).value() + " " + each.getAnnotation(Label.class).number());
    }

    static class Base { static String last; Base() { last = "old"; } }
    static class Empty { Empty() {} }
    static class Finalized extends Base {
        @Override @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() { rounds++; }
    }
    static class AlsoEmpty extends Empty {}

    static void constructors() throws Exception {
        for (String value : List.of("old", "new")) {
            redefine(Base.class, replacing("old", value));
            for (int i = 0; i < 5; i++) new Finalized();
            System.out.println(Base.last);
        }
        for (int i = 0; i < 6; i++) {
            if (i == 4) redefine(Empty.class, type -> {
                InsnList note = new InsnList();
                note.add(new LdcInsnNode("no longer empty"));
                note.add(new FieldInsnNode(PUTSTATIC, "Instrumenting$Base", "last", "Ljava/lang/String;"));
                method(type, "<init>").instructions.insert(note);
            });
            new AlsoEmpty();
        }
        System.out.println(Base.last);
    }

    static void wrappedNative() throws Exception {
        EDITS.put("java/util/zip/Adler32", type -> {
            MethodNode inner = method(type, "update(II)");
            inner.name = "wrapped_update";
            MethodVisitor outer = type.visitMethod(ACC_PRIVATE | ACC_STATIC, "update", "(II)I", null, null);
            outer.visitVarInsn(ILOAD, 0);
            outer.visitIntInsn(BIPUSH, 100);
            outer.visitMethodInsn(INVOKESTATIC, type.name, inner.name, inner.desc, false);
            outer.visitInsn(IRETURN);
        });
        var sum = new java.util.zip.Adler32();
        sum.update(1);
        System.out.println(sum.getValue());
    }

    static void inquiries() throws Exception {
        new Child();
        List<Class<?>> all = Arrays.asList(tool.getAllLoadedClasses());
        System.out.println(all.contains(Child.class) + " " + all.contains(int[].class) + " " + all.contains(int.class));
        retransform(Child.class, type -> {});
        System.out.println(Arrays.stream(tool.getAllLoadedClasses()).filter(type -> type.getName().endsWith("$Child")).count());
        System.out.println(Arrays.asList(tool.getInitiatedClasses(Instrumenting.class.getClassLoader())).contains(Object.class));
        System.out.println(tool.getObjectSize(new long[100]) - tool.getObjectSize(new long[0]));
        for (String name : List.of("OnBootPath", "OnClassPath")) {
            Path jar = Files.createTempFile("added", ".jar");
            try (var out = new java.util.jar.JarOutputStream(Files.newOutputStream(jar))) {
                out.putNextEntry(new java.util.zip.ZipEntry(name + ".class"));
                ClassWriter writer = new ClassWriter(0);
                writer.visit(V11, ACC_PUBLIC, name, null, "java/lang/Object", null);
                out.write(writer.toByteArray());
            }
            var file = new java.util.jar.JarFile(jar.toFile());
            if (name.equals("OnBootPath")) tool.appendToBootstrapClassLoaderSearch(file);
            else tool.appendToSystemClassLoaderSearch(file);
            System.out.println(name + " " + (Class.forName(name).getClassLoader() == null));
            Files.delete(jar);
        }
    }

    static void selfAttach() throws Exception {
        var vm = com.sun.tools.attach.VirtualMachine.attach(String.valueOf(ProcessHandle.current().pid()));
        vm.loadAgent(System.getProperty("agent"), "later");
        attempt("no such agent", () -> vm.loadAgentLibrary("nothing"));
        vm.detach();
        redefine(Late.class, replacing("old", "changed later"));
        System.out.println(Late.text());
    }

    static volatile int published = 1;
    static volatile boolean isOver;

    static long metadataBytes() {
        System.gc();
        System.gc();
        return ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed();
    }

    /** No thread may see a value older than one that has been published, and nothing may pile up. */
    static void storm() throws Exception {
        List<Thread> workers = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            workers.add(new Thread(() -> {
                for (List<Object> garbage = new ArrayList<>(); !isOver; garbage.add(new int[20])) {
                    int least = published;
                    if (garbage.size() > 5000) garbage.clear();
                    if (Subject.constant() < least) System.out.println("stale: " + least);
                }
            }));
            workers.get(i).start();
        }
        long before = 0;
        for (int value = 2; value <= 1200; value++) {
            retransform(Subject.class, returning("constant", value));
            published = value;
            if (value % 100 == 0) com.sun.tools.attach.VirtualMachine.attach("" + ProcessHandle.current().pid()).getSystemProperties();
            if (value % 100 == 0) Thread.sleep(30);
            if (value == 600) before = metadataBytes();
        }
        long growth = metadataBytes() - before;
        isOver = true;
        for (Thread worker : workers) worker.join();
        System.out.println(growth < 1_500_000 ? "steady" : "grew by " + growth);
    }

    public static void main(String[] scenes) throws Exception {
        for (String scene : scenes) Instrumenting.class.getDeclaredMethod(scene).invoke(null);
    }
}
