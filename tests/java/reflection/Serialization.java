package reflection;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import support.Check;

/** Serialization makes objects without their constructors, and finds classes through the stack. */
@SuppressWarnings("serial")
public class Serialization {
    static class Base {
        int fromConstructor = 5;
    }

    static class Node extends Base implements Serializable {
        static final Object STATIC = new Object();
        private final long value;
        transient int skipped = 9;
        Node next = this;

        Node(long value) {
            this.value = value;
            fromConstructor = 6;
        }

        @Override
        public String toString() {
            return List.of(value, skipped, fromConstructor, next == this).toString();
        }
    }

    record Point(int x, String name) implements Serializable {}

    record Echo(String prefix) implements InvocationHandler, Serializable {
        @Override
        public Object invoke(Object proxy, Method method, Object[] arguments) {
            return prefix + method.getName();
        }
    }

    @SuppressWarnings("unchecked")
    static <T> T copy(T object) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(object);
        }
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    public static void main(String[] args) {
        Check.once("object", () -> copy(new Node(1L << 40)));
        Check.once("computed version", () -> ObjectStreamClass.lookup(Node.class).getSerialVersionUID());
        Check.once("version of an array", () -> ObjectStreamClass.lookup(Point[].class).getSerialVersionUID());
        Check.once("record", () -> copy(new Point(1, "p")));
        Check.once("library", () -> copy(new TreeMap<>(Map.of("a", TimeUnit.DAYS, "b", List.of(1.5, 'c')))));
        Check.once("lambda", () -> copy((Supplier<Integer> & Serializable) () -> args.length).get());
        Check.once("proxy", () -> copy((Supplier<?>) Proxy.newProxyInstance(Echo.class.getClassLoader(),
                new Class<?>[] {Supplier.class}, new Echo("called "))).get());
        Check.once("throwable", () -> copy(new Error("e")).getStackTrace()[1]);
        Check.once("not serializable", () -> copy(new Base()));
    }
}
