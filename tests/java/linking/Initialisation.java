package linking;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import support.Check;

/** When classes are initialised, in which order, and what a failure leaves behind (JVMS 5.5). */
public class Initialisation {
    static final List<String> LOG = Collections.synchronizedList(new ArrayList<>());

    static int note(String event) {
        LOG.add(event);
        return LOG.size();
    }

    interface Plain { int ID = note("Plain"); }
    interface DefaultAbove { int ID = note("DefaultAbove"); default void above() {} }
    interface WithDefault extends DefaultAbove { int ID = note("WithDefault"); default void below() {} }
    interface SubInterface extends Plain { int OWN = note("SubInterface"); }
    static class Parent { static int inherited = note("Parent"); }
    static class Child extends Parent implements Plain, WithDefault { static { note("Child"); } }
    static class Declares { static int field = note("Declares"); static void method() {} }
    static class OnlyNamed extends Declares { static { note("OnlyNamed"); } }
    static class Passive { static final String CONSTANT = "constant"; static { note("Passive"); } }

    static class CycleA { static int a = CycleB.b + 1; }
    static class CycleB { static int b = CycleA.a + 10; }

    static class SeesItsOwnDefaults {
        static final long EARLY = readOften();
        static final Integer LATE = 42;
        static final int LATE_PRIMITIVE = note("late");

        static int read() {
            return LATE == null ? LATE_PRIMITIVE : LATE + LATE_PRIMITIVE;
        }

        /** Hot while the final fields are still unset, so a compiler must not fold them yet. */
        static long readOften() {
            long sum = 0;
            for (int i = 0; i < 50_000; i++) {
                sum += read();
            }
            return sum;
        }
    }

    static class Fails { static int value = 1 / (note("Fails") * 0); }
    static class BelowFails extends Fails {}
    static class ThrowsError { static { if (true) throw new AssertionError("as it is"); } }

    static class LateStatic { static int value = note("LateStatic"); }
    static class LateCall { static { note("LateCall"); } static int one() { return 1; } }
    static class LateNew { static { note("LateNew"); } }

    static long touchesLate(int i) {
        if (i < Check.ROUNDS) {
            return 0;
        }
        note("before");
        return i * 2L + LateStatic.value + LateCall.one() + (new LateNew() == null ? 0 : 1);
    }

    static final CountDownLatch SLOW_STARTED = new CountDownLatch(1);

    static class Slow {
        static int value;

        static int get() {
            return value;
        }

        static {
            // Calls from the initialising thread must not open the way for other threads.
            for (int i = 0; i < 20_000; i++) {
                readSlow();
            }
            SLOW_STARTED.countDown();
            try {
                Thread.sleep(100);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            value = 7;
        }
    }

    static int readSlow() {
        return Slow.get() * 10 + Slow.value;
    }

    static void step(String label, Check.Case test) {
        Check.once(label, test);
        Check.print("  initialised", LOG);
        LOG.clear();
    }

    public static void main(String[] args) throws Exception {
        step("new", () -> new Child() != null);
        step("interface field", () -> SubInterface.OWN);
        step("inherited static", () -> { OnlyNamed.method(); return OnlyNamed.field; });
        step("passive uses", () -> Passive.CONSTANT + new Passive[1].length + Passive.class.getSimpleName()
                + ((Object) "" instanceof Passive) + Passive.class.getDeclaredFields().length);
        step("forName, lazily", () -> Class.forName(Passive.class.getName(), false, Passive.class.getClassLoader()));
        step("forName", () -> Class.forName(Passive.class.getName()));
        step("cycle", () -> CycleA.a + " " + CycleB.b);
        step("own defaults", () -> SeesItsOwnDefaults.EARLY + " " + SeesItsOwnDefaults.read());
        step("failure", () -> {
            try {
                return Fails.value;
            } catch (ExceptionInInitializerError e) {
                return e.getCause();
            }
        });
        Check.hot("after a failure", () -> Fails.value);
        step("below a failure", BelowFails::new);
        step("errors are not wrapped", ThrowsError::new);
        step("first touched from hot code",
                Check.doing(() -> Check.range("late", Check.ROUNDS + 2, Initialisation::touchesLate)));

        Thread initialiser = new Thread(Initialisation::readSlow);
        initialiser.start();
        SLOW_STARTED.await();
        Check.print("another thread waits", readSlow());
    }
}
