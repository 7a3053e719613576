package reflection;

import java.security.AccessControlContext;
import java.security.AccessController;
import java.security.Permission;
import java.security.Permissions;
import java.security.PrivilegedAction;
import java.security.PrivilegedExceptionAction;
import java.security.ProtectionDomain;
import java.util.concurrent.FutureTask;
import support.Check;

/** AccessController sees the domains on the stack, down to the innermost privileged call. */
@SuppressWarnings("removal")
public class Privileges {
    static final Permission GRANTED = new RuntimePermission("exitVM");  // to the class path

    static class Context extends SecurityManager {
        Object[] classes() {
            return getClassContext();
        }
    }

    static String check(Permission permission) {
        AccessController.checkPermission(permission);
        return "allowed";
    }

    static <T> T restricted(PrivilegedAction<T> action) {
        ProtectionDomain[] nothing = {new ProtectionDomain(null, new Permissions())};
        return AccessController.doPrivileged(action, new AccessControlContext(nothing));
    }

    public static void main(String[] args) {
        PrivilegedAction<String> granted = () -> check(GRANTED);
        Check.hot("granted", granted::run);
        Check.once("not granted", () -> check(new RuntimePermission("other")));
        Check.hot("restricted", () -> restricted(granted));
        Check.hot("privileged again", () -> restricted(() -> AccessController.doPrivileged(granted)));
        Check.hot("restricted again", () -> restricted(() -> AccessController.doPrivileged(granted) + granted.run()));
        Check.once("inherited", () -> {
            FutureTask<String> task = new FutureTask<>(granted::run);
            restricted(() -> new Thread(task)).start();
            return task.get();
        });
        Check.once("checked exception", () -> AccessController.doPrivileged((PrivilegedExceptionAction<?>) () -> {
            throw new java.io.IOException("inside");
        }));
        Check.once("trace", () -> AccessController.doPrivileged(
                (PrivilegedAction<Object>) () -> new Throwable().getStackTrace()[1]));
        Check.once("class context", () -> new Context().classes()[0]);
    }
}
