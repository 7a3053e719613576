// java: 17
package threads;

import java.lang.reflect.InvocationTargetException;
import support.Assembler;
import support.Await;
import support.Check;

/** A thread answers others even in a loop that only exception handlers close, which javac never emits. */
@SuppressWarnings("deprecation")
public class HandlerLoops {
    private static final Assembler CLASSES = new Assembler("""
            class public p/Loops
              field public static volatile turns I
              method public static rethrow (Ljava/lang/RuntimeException;)V
                catch java/lang/RuntimeException start end handler
                start:, aload 0, athrow
                handler:, getstatic p/Loops turns I, iconst_1, iadd, putstatic p/Loops turns I, athrow, end:
              method public static fallIntoHandler (Ljava/lang/RuntimeException;)V
                catch java/lang/RuntimeException handler end handler
                aload 0
                handler:, getstatic p/Loops turns I, iconst_1, iadd, putstatic p/Loops turns I, athrow, end:
              method public static alternate (Ljava/lang/RuntimeException;)V
                catch java/lang/RuntimeException start second second
                catch java/lang/RuntimeException second end first
                start:, aload 0, athrow
                first:, getstatic p/Loops turns I, iconst_1, iadd, putstatic p/Loops turns I, athrow
                second:, athrow, end:
            """);

    public static void main(String[] args) throws Exception {
        Class<?> loops = CLASSES.loadClass("p.Loops");
        for (String name : new String[] {"rethrow", "fallIntoHandler", "alternate"}) {
            loops.getField("turns").setInt(null, 0);
            Thread thread = Await.daemon(name, () -> {
                try {
                    loops.getMethod(name, RuntimeException.class).invoke(null, new RuntimeException());
                } catch (InvocationTargetException e) {
                    throw e.getCause();
                }
            });
            while (loops.getField("turns").getInt(null) < 1000) Thread.yield();
            Check.print("top frame", thread.getStackTrace()[0].getMethodName());
            thread.stop();
            thread.join();
        }
    }
}
