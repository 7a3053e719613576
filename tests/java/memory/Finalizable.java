package memory;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import support.Check;
import support.Plugins;

/** An object is finalized once if Object's constructor has run for it, and otherwise never (JLS 12.6.1). */
@SuppressWarnings("deprecation")
public class Finalizable {
    static final int COUNT = 700;  // enough to be compiled
    static final Map<String, Integer> FINALIZED = new ConcurrentSkipListMap<>();

    static int refuse() {
        throw new SecurityException();
    }

    static class Plain {
        Plain() {}

        Plain(int unused) {}

        Plain(boolean failsEarly) {
            this(failsEarly ? refuse() : 0);
            refuse();
        }
    }

    static class Counted extends Plain implements Cloneable {
        final Plain part = new Plain();

        Counted() {}

        Counted(int unused) {}

        Counted(boolean failsEarly) {
            super(failsEarly);
        }

        Object copy() throws CloneNotSupportedException {
            return clone();
        }

        @Override
        protected void finalize() {
            count(this);
        }
    }

    static class Silent extends Counted {
        @Override
        protected void finalize() {}
    }

    static void count(Object finalized) {
        FINALIZED.merge(finalized.getClass().getSimpleName(), 1, Integer::sum);
    }

    static class Direct {
        @Override
        protected void finalize() {
            count(this);
        }
    }

    static class CountedAgain extends Silent {
        @Override
        protected void finalize() {
            count(this);
        }
    }

    static class BadArgument extends Counted {
        BadArgument(int unused) {}
    }

    static class FailsEarly extends Counted {
        FailsEarly() {
            super(true);
        }
    }

    static class FailsLate extends Counted {
        FailsLate() {
            super(false);
        }
    }

    static class Cloned extends Counted {}

    static class ByHandle extends Counted {}

    static class Deserialized extends Counted {}

    static Object createAll() throws Exception {
        Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");  // javac warns about naming it
        Constructor<?> deserializing = (Constructor<?>) factory
                .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
                .invoke(factory.getMethod("getReflectionFactory").invoke(null), Deserialized.class,
                        Plain.class.getDeclaredConstructor());
        var handle = MethodHandles.lookup().findConstructor(ByHandle.class, MethodType.methodType(void.class));
        Check.Case[] ways = {Counted::new, Silent::new, Direct::new, CountedAgain::new, () -> new BadArgument(refuse()),
                FailsEarly::new, FailsLate::new, () -> new Cloned().copy(), () -> handle.invoke(),
                () -> deserializing.newInstance()};
        for (Check.Case way : ways) Check.range("created", COUNT, i -> way.run() == null ? 0 : 1);
        return null;
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < Check.ROUNDS; i++) new Plain(i);  // compiled before any subclass has a finalizer
        Plugins.elsewhere(Finalizable::createAll);
        for (int round = 0; round < 3; round++) {
            System.gc();
            Thread.sleep(10);
            System.runFinalization();
        }
        // A stale word in the VM's own frames may keep a few.
        FINALIZED.forEach((name, count) -> Check.print(name, Math.round((double) count / COUNT)));
    }
}
