// java: 17 21
// flags: -Djava.security.manager=allow
package linking;

import java.security.Permission;
import support.Assembler;
import support.Check;

/** The VM asks the security manager about each class that a loader gives to code, though the loader does not. */
@SuppressWarnings("removal")
public class RestrictedPackages {
    static final String USER = "class public %s, method public static run ()V, %s, return\n";
    static final Assembler CLASSES = new Assembler("""
            class public closed/Secret
            class public open/Plain
            class public Extends extends closed/Secret
            class public Declares, field public secret Lclosed/Secret;
            """ + USER.formatted("Creates", "new closed/Secret, pop")
            + USER.formatted("MakesArray", "iconst_0, anewarray [Lclosed/Secret;, pop")
            + USER.formatted("UsesPlain", "new open/Plain, pop"));

    static class Manager extends SecurityManager {
        boolean refuses = true;

        @Override
        public void checkPermission(Permission permission) {}

        @Override
        public void checkPackageAccess(String name) {
            if (name.equals("closed") && refuses) throw new SecurityException(name);
        }
    }

    static void run(String user) {
        Check.once(user, () -> {
            try {
                return CLASSES.loadClass(user).getMethod("run").invoke(null);
            } catch (java.lang.reflect.InvocationTargetException e) {
                return e.getCause();
            }
        });
    }

    static void tryAll() {
        for (String user : new String[] {"Creates", "MakesArray", "UsesPlain"}) run(user);
        Check.once("extends", () -> CLASSES.loadClass("Extends"));
        Check.once("declares", () -> CLASSES.loadClass("Declares").getFields());
        Check.once("by name", () -> Class.forName("closed.Secret", false, CLASSES));
    }

    public static void main(String[] args) {
        Manager manager = new Manager();
        manager.checkPackageAccess("warm");  // HotSpot would recurse to resolve what the manager itself uses
        Check.once("asked directly", Check.doing(() -> manager.checkPackageAccess("closed")));
        System.setSecurityManager(manager);
        tryAll();
        manager.refuses = false;  // a refusal is not remembered
        tryAll();
    }
}
