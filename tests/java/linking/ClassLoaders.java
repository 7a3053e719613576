package linking;

import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;
import support.Assembler;
import support.Check;

/** User class loaders: separate name spaces, lazy requests, and bad definitions. */
public class ClassLoaders {
    private static final String SOURCE = """
            class public p/Base
            class public p/Counter extends p/Base implements java/util/function/IntUnaryOperator
              field static count I
              method public applyAsInt (I)I
                iload 1, ifge count, invokestatic p/Rare value ()I, ireturn
                count:, getstatic p/Counter count I, iload 1, iadd, dup, putstatic p/Counter count I, ireturn
            class public p/Rare
              method static value ()I, bipush 99, ireturn
            class public linking/Guest implements java/util/function/IntSupplier
              field static self I
              method public getAsInt ()I, iconst_5, putstatic linking/Guest self I
                getstatic linking/Guest self I, ireturn
            class public java/lang/Intruder
            """;

    static class Recording extends ClassLoader {
        final Assembler classes = new Assembler(SOURCE);
        final List<String> defined = new ArrayList<>();

        Recording() {
            super("recording", null);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] bytes = classes.classFile(name);
            if (bytes == null) {
                throw new ClassNotFoundException(name);
            }
            defined.add(name);
            return define(name, bytes, bytes.length);
        }

        Class<?> define(String name, byte[] bytes, int length) {
            return defineClass(name, bytes, 0, length);
        }

        boolean knows(String name) {
            return findLoadedClass(name) != null;
        }

        IntUnaryOperator counter() throws ReflectiveOperationException {
            return (IntUnaryOperator) loadClass("p.Counter").getConstructor().newInstance();
        }
    }

    public static void main(String[] args) throws Exception {
        Recording one = new Recording();
        Recording two = new Recording();
        IntUnaryOperator[] counters = {one.counter(), two.counter()};
        Class<?> first = counters[0].getClass();
        Check.range("separate statics", Check.ROUNDS, i -> counters[i % 3 % 2].applyAsInt(i));
        Check.print("distinct", first != counters[1].getClass() && !first.isInstance(counters[1]));
        Check.print("loaded so far", one.defined);
        Check.print("rare path", counters[0].applyAsInt(-1) + " " + one.defined + two.defined);
        Check.print("known", one.knows("p.Rare") + " " + two.knows("p.Rare") + " " + one.knows("java.lang.Object"));
        Check.print("loaders", first.getClassLoader().getName() + " " + String.class.getClassLoader() + " "
                + ClassLoaders.class.getClassLoader().getName() + " " + java.sql.Date.class.getClassLoader().getName());
        Check.print("module and package", first.getModule().isNamed() + " " + first.getPackageName());
        Check.once("array", () -> Class.forName("[[Lp.Counter;", false, one).getClassLoader() == one);
        Check.once("absent", () -> Class.forName("p.Absent", true, one));
        Check.once("absent from the boot loader", () -> Class.forName("p.Absent", true, null));
        Check.once("slashes", () -> Class.forName("java/lang/String"));
        Check.once("prohibited package", () -> one.loadClass("java.lang.Intruder"));

        byte[] base = one.classes.classFile("p.Base");
        Check.once("twice", Check.withoutMessage(() -> one.define("p.Base", base, base.length)));
        Check.once("wrong name", Check.withoutMessage(() -> new Recording().define("p.Other", base, base.length)));
        Check.once("name from the file", () -> new Recording().define(null, base, base.length));
        Check.once("truncated", Check.withoutMessage(() -> new Recording().define(null, base, base.length - 3)));
        byte[] future = base.clone();
        future[7] = 65;
        Check.once("newer version", Check.withoutMessage(() -> new Recording().define(null, future, future.length)));

        byte[] guest = one.classes.classFile("linking.Guest");
        Class<?> hidden = MethodHandles.lookup().defineHiddenClass(guest, true).lookupClass();
        IntSupplier supplier = (IntSupplier) hidden.getConstructor().newInstance();
        Check.hot("hidden class", () -> hidden.isHidden() + " " + hidden.getName().startsWith("linking.Guest/0x") + " "
                + supplier.getAsInt());
        Check.once("hidden from names", () -> Class.forName("linking.Guest"));
        Check.once("defined by a lookup",
                () -> MethodHandles.lookup().defineClass(guest) == Class.forName("linking.Guest"));
    }
}
