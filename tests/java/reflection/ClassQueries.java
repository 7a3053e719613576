package reflection;

import java.io.Serializable;
import java.lang.reflect.Member;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import support.Check;

/** Asks every kind of class every question that the VM answers. */
public class ClassQueries {
    sealed interface Shape permits Circle, Square {}

    record Circle(double radius, List<String> tags) implements Shape {}

    static final class Square implements Shape, Serializable {
        static final long serialVersionUID = 1;
        private volatile transient int side;

        protected <T extends Number> Square(T side) throws IllegalStateException {}

        synchronized strictfp int[] sides(int... more) {
            return more;
        }
    }

    enum Colour {
        RED {},
        GREEN
    }

    protected abstract class Inner<K> implements Comparable<Inner<K>> {}

    static final Object IN_INITIALISER = new Object() {};

    static Object[] sorted(Object[] items) {
        return items == null ? null : Stream.of(items).map(String::valueOf).sorted().toArray();
    }

    static Object[] names(Member[] members) {
        return Stream.of(members).map(m -> m + "/" + m.getModifiers()).sorted().toArray();
    }

    static void ask(Class<?> type) {
        List<Function<Class<?>, Object>> questions = List.of(
                Class::getSimpleName, Class::getCanonicalName, Class::toGenericString, Class::descriptorString,
                Class::getModifiers, Class::getSuperclass, Class::getGenericSuperclass, Class::getGenericInterfaces,
                Class::getComponentType, Class::getDeclaringClass, Class::getEnclosingClass,
                Class::getEnclosingMethod, Class::getEnclosingConstructor, Class::getNestHost,
                Class::getPermittedSubclasses, Class::getSigners, Class::getPackageName,
                c -> c.getModule().getName(), c -> sorted(c.getDeclaredClasses()), c -> c.getNestMembers().length,
                c -> names(c.getDeclaredFields()), c -> names(c.getDeclaredMethods()),
                c -> names(c.getDeclaredConstructors()), c -> c.getMethods().length,
                c -> List.of(c.isInterface(), c.isArray(), c.isPrimitive(), c.isRecord(), c.isSealed(), c.isEnum(),
                        c.isHidden(), c.isAnonymousClass(), c.isLocalClass(), c.isMemberClass()),
                c -> List.of(Object.class.isAssignableFrom(c), c.isAssignableFrom(c),
                        Serializable.class.isAssignableFrom(c), Object[].class.isAssignableFrom(c)));
        Check.once(type.getName(), () -> questions.stream().map(question -> question.apply(type)).toArray());
    }

    public static void main(String[] args) {
        class Local {}
        for (Class<?> type : List.of(void.class, int.class, int[].class, Shape[][].class, Inner[].class,
                Object.class, Map.Entry.class, Shape.class, Circle.class, Square.class, Colour.class,
                Colour.RED.getClass(), Inner.class, Local.class, IN_INITIALISER.getClass())) {
            ask(type);
        }
        for (RecordComponent component : Circle.class.getRecordComponents()) {
            Check.once(component.getName(), () -> List.of(component.getGenericType(), component.getAccessor()));
        }
        Check.once("parameters", () -> Circle.class.getDeclaredConstructors()[0].getParameters());
        Check.once("no injected fields", () -> Arrays.stream(Class.class.getDeclaredFields()).count());
        for (String name : List.of("", "int", "[I", "[V", "[", "[[Ljava.lang.String;", "[Ljava.lang.String",
                "Ljava.lang.String;", "java..lang.String", ".String", "[Labsent;", "[".repeat(256) + "I")) {
            Check.once("forName", () -> Class.forName(name));
        }
        Check.once("boot package", () -> String.class.getPackage().isSealed());
        Check.once("boot packages", () -> Stream.of(Package.getPackages()).anyMatch(Map.class.getPackage()::equals));
        Check.once("code source", () -> ClassQueries.class.getProtectionDomain().getCodeSource() != null);
    }
}
