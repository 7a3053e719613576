package invoke;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.ToIntFunction;
import support.Assembler;
import support.Check;

/** A method handle constant resolves its member before its type, and throws the error that it meets (JVMS 5.4.3.5). */
public class HandleConstants {
    private static final String CLASSES = """
            class q/Local
            class public q/Target
              field public static lost Lq/Missing;
              field public static local Lq/Local;
              method public static lose (Lq/Missing;)V, return
              method public static leak (Lq/Local;)V, return
              method private static hide (Lq/Missing;)V, return
              method public instance (Lq/Missing;)V, return
            class public q/Needy
              field public static count I
              method public static answer ()I, bipush 42, ireturn
              method static widen (Lq/Missing;)Ljava/lang/Number;, aload 0, areturn
            class public interface abstract q/Port
              method public abstract run (Lq/Missing;)V
            """;

    static void load(String constant) throws Exception {
        Callable<?> holder = new Assembler(CLASSES + "class public p/Holder implements java/util/concurrent/Callable"
                + ", method public call ()Ljava/lang/Object;, ldc handle " + constant + ", areturn")
                .instantiate("p.Holder");
        Check.hot(constant, () -> {
            try {
                return holder.call().toString();
            } catch (LinkageError e) {
                return (e + ", caused by " + e.getCause()).replaceAll("@\\p{XDigit}+", "");
            }
        });
    }

    /** What a loader throws on the way to a bootstrap method becomes an error, and the site fails for good. */
    static void linkWithFaultyLoader() throws Exception {
        byte[] bytes = new Assembler("""
                class public Holder implements java/lang/Runnable
                  method public run ()V, invokedynamic site ()V q/Target bootstrap ()V, return
                """).classFile("Holder");
        var loader = new ClassLoader() {
            int requests;
            final Class<?> holder = defineClass("Holder", bytes, 0, bytes.length);

            @Override
            protected Class<?> findClass(String name) {
                throw new IllegalStateException("request " + ++requests);
            }
        };
        Runnable holder = (Runnable) loader.holder.getConstructor().newInstance();
        Check.hot("faulty loader", Check.doing(holder::run));
    }

    public static void main(String[] args) throws Throwable {
        for (String constant : """
                invokestatic q/Target absent (Lq/Missing;)V
                invokestatic q/Target lose (Lq/Missing;)V
                invokestatic q/Target leak (Lq/Local;)V
                invokestatic q/Target hide (Lq/Missing;)V
                invokestatic q/Target instance (Lq/Missing;)V
                invokevirtual q/Target lose (Lq/Missing;)V
                invokeinterface q/Port absent (Lq/Missing;)V
                invokespecial q/Port run (Lq/Missing;)V interface
                newinvokespecial q/Target <init> (Lq/Missing;)V
                getstatic q/Target absent Lq/Missing;
                getstatic q/Target lost Lq/Missing;
                getstatic q/Target local Lq/Local;
                invokestatic q/Needy answer ()I
                getstatic q/Needy count I
                invokevirtual [I clone ()Ljava/lang/Object;
                invokevirtual java/lang/invoke/MethodHandle invokeExact (I)J
                invokevirtual java/lang/invoke/MethodHandle invoke (Lq/Missing;)J
                invokevirtual java/lang/invoke/VarHandle get (I)J
                """.split("\n")) {
            load(constant);
        }
        linkWithFaultyLoader();

        // An interface's copy of a method of Object.
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle found = lookup.findVirtual(List.class, "hashCode", MethodType.methodType(int.class));
        MethodHandle unreflected = lookup.unreflect(Comparator.class.getMethod("equals", Object.class));
        ToIntFunction<List<?>> reference = List::hashCode;
        Check.print("types", List.of(found, unreflected));
        Check.print("revealed", List.of(lookup.revealDirect(found), lookup.revealDirect(unreflected)));
        Check.hot("called", () -> (int) found.invokeExact((List<?>) List.of(7)) + reference.applyAsInt(List.of()));
    }
}
