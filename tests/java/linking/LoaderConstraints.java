package linking;

import java.util.Set;
import support.Assembler;
import support.Check;

/** Two loaders that share a member must agree on the classes in its descriptor (JVMS 5.3.4). */
public class LoaderConstraints {
    private static final Assembler CLASSES = new Assembler("""
            class public p/Value
            class public p/Service
              field public static value Lp/Value;
              method public static take (Lp/Value;)V, return
              method public accept ([Lp/Value;)V, return
            class public interface abstract p/Port
              method public abstract accept (Lp/Value;)V
            class public p/Calls
              method static <clinit> ()V, aconst_null, invokestatic p/Service take (Lp/Value;)V, return
            class public p/Reads
              method static <clinit> ()V, getstatic p/Service value Lp/Value;, return
            class public p/Overrides extends p/Service
              method public accept ([Lp/Value;)V, return
            class public p/Implements implements p/Port
              method public accept (Lp/Value;)V, return
            """);

    /** Defines each class itself, but for those that it is told to leave to its parent. */
    static class Loader extends ClassLoader {
        private final Set<String> shared;

        Loader(String name, Loader parent, String... shared) {
            super(name, parent);
            this.shared = Set.of(shared);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            byte[] bytes = CLASSES.classFile(name);
            if (bytes == null || shared.contains(name)) {
                return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
        }

        String use(String name) {
            try {
                Class.forName(name, true, this);
                return "done";
            } catch (ClassNotFoundException | LinkageError e) {
                return e.toString().replaceAll(" @\\w+", "");
            }
        }

        Class<?> defineAgain(String name) {
            return defineClass(name, CLASSES.classFile(name), 0, CLASSES.classFile(name).length);
        }
    }

    /** Each letter is a step: load Value in the Parent, load it in the Child, or Use the member. */
    static void check(String user, String steps, String... shared) {
        Loader parent = new Loader("parent", null);
        Loader child = new Loader("child", parent, shared);
        for (char step : steps.toCharArray()) {
            Check.print(user + " " + steps + " " + step,
                    step == 'U' ? child.use(user) : (step == 'P' ? parent : child).use("p.Value"));
        }
    }

    public static void main(String[] args) throws Exception {
        for (String user : new String[] {"p.Calls", "p.Reads", "p.Overrides", "p.Implements"}) {
            for (String steps : new String[] {"PCU", "PUC", "CUP", "UPC", "UCP"}) {
                check(user, steps, "p.Service", "p.Port");
            }
            check(user, "UCP", "p.Service", "p.Port", "p.Value");
        }

        Loader top = new Loader("top", null);
        Loader left = new Loader("left", top, "p.Service");
        Loader right = new Loader("right", top, "p.Service");
        Check.print("siblings",
                left.use("p.Calls") + right.use("p.Calls") + left.use("p.Value") + right.use("p.Value"));
        try {
            left.defineAgain("p.Value");
        } catch (LinkageError e) {
            Check.print("twice", e.toString().replaceAll(" @\\w+", ""));
        }
    }
}
