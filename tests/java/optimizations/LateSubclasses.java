package optimizations;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.IntSupplier;
import support.Await;
import support.Check;

/** Running code that has inlined a method notices a class that is linked later and overrides it. */
public class LateSubclasses {
    static class Leaf implements IntSupplier {
        int weight = 1;

        @Override
        public int getAsInt() {
            return weight * weight + weight / 2 - weight / 3 + weight % 5 - 1;
        }
    }

    static class BelowLeaf extends Leaf {
        @Override
        public int getAsInt() {
            return 1000;
        }
    }

    static class Base {
        int size() {
            return 1;
        }
    }

    static class Plain extends Base {}

    static class Larger extends Plain {
        @Override
        int size() {
            return 1000;
        }
    }

    static class Signal {
        boolean isSet() {
            return false;
        }
    }

    static class SetSignal extends Signal {
        @Override
        boolean isSet() {
            return true;
        }
    }

    static final int LATE = 150_000;
    static volatile Signal signal = new Signal();
    static volatile int spins;

    // By name, since the verifier would otherwise load the class at once.
    static Object make(String name) throws ReflectiveOperationException {
        return Class.forName(LateSubclasses.class.getName().concat(name)).getDeclaredConstructor().newInstance();
    }

    // The call comes so often that the loop has no reason to leave its code.
    static void replace(Object[] objects, int round, String name) throws ReflectiveOperationException {
        objects[round & 1] = make(round < LATE ? objects[0].getClass().getName().replaceAll(".*\\$", "\\$") : name);
    }

    static long sumOfLeaves(Leaf[] leaves) throws ReflectiveOperationException {
        long sum = 0;
        for (int round = 0; round < LATE + 1000; round++) {
            if (round % 250 == 0) replace(leaves, round, "$BelowLeaf");
            for (Leaf leaf : leaves) sum += leaf.getAsInt();
        }
        return sum;
    }

    static long sumOfSizes(Base[] bases) throws ReflectiveOperationException {
        long sum = 0;
        for (int round = 0; round < LATE + 1000; round++) {
            if (round % 250 == 0) replace(bases, round, "$Larger");
            sum += bases[round & 1].size() + bases[0].size();
        }
        return sum;
    }

    static Object inAnotherThread() throws Exception {
        Thread spinner = Await.daemon("spinner", () -> {
            while (!signal.isSet()) spins++;
        });
        while (spins < 10 * LATE) Thread.sleep(1);
        signal = (Signal) make("$SetSignal");
        spinner.join();
        return "ended";
    }

    public static void main(String[] args) throws Throwable {
        Check.once("a class without subclasses", () -> sumOfLeaves(new Leaf[] {new Leaf(), new Leaf()}));
        Check.once("a method without overrides", () -> sumOfSizes(new Base[] {new Plain(), new Base()}));
        Check.once("in another thread", LateSubclasses::inAnotherThread);

        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodType toInt = MethodType.methodType(int.class);
        MethodHandle[] handles = {lookup.findVirtual(IntSupplier.class, "getAsInt", toInt),
            lookup.findVirtual(Leaf.class, "getAsInt", toInt), lookup.findVirtual(Base.class, "size", toInt)};
        Object[] receivers = {new Leaf(), make("$BelowLeaf"), new Plain(), make("$Larger"), null};
        Check.range("through handles that are no constants", 10 * Check.ROUNDS, i -> {
            try {
                return (int) handles[i % 3].invoke(receivers[i % 5]);
            } catch (ClassCastException | IncompatibleClassChangeError e) {
                return -1;
            }
        });
    }
}
