// flags: --add-opens java.base/java.util=ALL-UNNAMED
package linking;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import support.Check;

/** --add-opens opens the package it names and no other. (Every test that assembles needs --add-exports.) */
public class ModuleOptions {
    static Object read(Object object, String name) throws ReflectiveOperationException {
        Field field = object.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field.get(object);
    }

    public static void main(String[] args) {
        Module base = Object.class.getModule();
        Module own = ModuleOptions.class.getModule();
        Check.once("opened", () -> read(new ArrayList<>(List.of(1, 2)), "size"));
        Check.once("not opened", Check.withoutMessage(() -> read("text", "value")));
        Check.once("not exported", Check.withoutMessage(
                () -> Class.forName("jdk.internal.misc.VM").getMethod("isBooted").invoke(null)));
        Check.print("queries", base.isOpen("java.util", own) + " " + base.isOpen("java.lang", own) + " "
                + base.isExported("java.lang") + " " + own.isNamed());
        Check.print("modules", List.of(base, int[].class.getModule(), java.sql.Date.class.getModule()));
    }
}
