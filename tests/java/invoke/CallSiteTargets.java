// prints with -Xint: missed: []
// prints with -Xjit: missed: []
// prints with -Xjit:count=0: missed: []
package invoke;

import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.SwitchPoint;
import java.lang.invoke.VolatileCallSite;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import support.Assembler;
import support.Await;
import support.Check;

/**
 * A thread that spins in compiled code sees each new target of a call site, however often it has changed. HotSpot's
 * does so only where the site is a constant.
 */
public class CallSiteTargets {
    /** More changes than the JIT will guess the target for. */
    private static final int CHANGES = 12;
    private static final MutableCallSite MUTABLE = new MutableCallSite(constant(0));
    private static final VolatileCallSite VOLATILE = new VolatileCallSite(constant(0));
    private static final MethodHandle MUTABLE_INVOKER = MUTABLE.dynamicInvoker();
    private static final MethodHandle VOLATILE_INVOKER = VOLATILE.dynamicInvoker();
    private static final SwitchPoint SWITCH = new SwitchPoint();
    private static final MethodHandle GUARDED = SWITCH.guardWithTest(constant(0), constant(1));

    private static final List<String> MISSED = new ArrayList<>();
    private static final Assembler CLASSES = new Assembler(caller("Mutable") + caller("Volatile"));

    static String caller(String name) {
        return "class public " + name + " implements java/util/function/IntSupplier, method public getAsInt ()I"
                + ", invokedynamic " + name + " ()I invoke/CallSiteTargets bootstrap"
                + " (Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;)"
                + "Ljava/lang/invoke/CallSite;, ireturn\n";
    }

    public static CallSite bootstrap(MethodHandles.Lookup caller, String name, MethodType type) {
        return name.equals("Mutable") ? MUTABLE : VOLATILE;
    }

    static MethodHandle constant(int value) {
        return MethodHandles.constant(int.class, value);
    }

    /** Loops while the site has the target `old`, which returns `value`, but `most` times at most. */
    interface Spin {
        void run(CallSite site, MethodHandle old, int value, long most) throws Throwable;
    }

    static void expectEnd(String label, Check.Action spin, Runnable change) throws InterruptedException {
        Thread spinner = Await.daemon("spinner", spin);
        Thread.sleep(5);
        change.run();
        spinner.join(10_000);
        if (spinner.isAlive()) MISSED.add(label);
    }

    static void follow(String label, CallSite site, Spin spin) throws Throwable {
        for (int round = 0; round < CHANGES && MISSED.isEmpty(); round++) {
            int value = round;
            MethodHandle old = constant(value);
            site.setTarget(old);
            for (int i = 0; i < Check.ROUNDS; i++) {
                boolean differs = i % 10 == 0;  // so that both ways out of the loop are compiled
                spin.run(site, differs ? null : old, differs ? -1 : value, 10);
            }
            expectEnd(label, () -> spin.run(site, old, value, Long.MAX_VALUE), () -> {
                site.setTarget(constant(value + 1));
                if (site == MUTABLE) MutableCallSite.syncAll(new MutableCallSite[] {MUTABLE});
            });
        }
    }

    public static void main(String[] args) throws Throwable {
        follow("getTarget", MUTABLE, (site, old, value, most) -> {
            while (MUTABLE.getTarget() == old && most > 0) most--;
        });
        follow("dynamicInvoker", MUTABLE, (site, old, value, most) -> {
            while ((int) MUTABLE_INVOKER.invokeExact() == value && most > 0) most--;
        });
        follow("volatile dynamicInvoker", VOLATILE, (site, old, value, most) -> {
            while ((int) VOLATILE_INVOKER.invokeExact() == value && most > 0) most--;
        });
        for (CallSite changing : new CallSite[] {MUTABLE, VOLATILE}) {
            String kind = changing == MUTABLE ? "Mutable" : "Volatile";
            IntSupplier caller = CLASSES.instantiate(kind);
            follow(kind + " invokedynamic", changing, (site, old, value, most) -> {
                while (caller.getAsInt() == value && most > 0) most--;
            });
            follow(kind + " that is no constant", changing, (site, old, value, most) -> {
                while (site.getTarget() == old && most > 0) most--;
            });
        }

        Check.Action guarded = () -> {
            while ((int) GUARDED.invokeExact() == 0) {}
        };
        expectEnd("guardWithTest", guarded, () -> SwitchPoint.invalidateAll(new SwitchPoint[] {SWITCH}));
        for (int round = 0; round < 3; round++) {
            SwitchPoint point = new SwitchPoint();
            Check.Action asking = () -> {
                while (!point.hasBeenInvalidated()) {}
            };
            expectEnd("hasBeenInvalidated", asking, () -> SwitchPoint.invalidateAll(new SwitchPoint[] {point}));
        }
        Check.print("missed", MISSED);
    }
}
