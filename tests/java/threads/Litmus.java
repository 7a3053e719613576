package threads;

import java.lang.invoke.*;
import java.util.*;
import java.util.function.*;
import support.Await;

/**
 * Litmus tests: two threads race through fresh states while a third causes collections, and no state may end with an
 * outcome that the memory model forbids. The loops are of the kinds that compilers reorder.
 */
public class Litmus {
    static final int STATES = 2000, BATCHES = 12;
    static final VarHandle FLAG, OTHER;

    static {
        try {
            FLAG = MethodHandles.lookup().findVarHandle(State.class, "flag", int.class);
            OTHER = MethodHandles.lookup().findVarHandle(State.class, "other", int.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static class Frozen {
        final int value;
        final long[] values;

        Frozen(int value) {
            this.value = value;
            values = new long[] {value, value, value};
        }
    }

    static class State {
        volatile int volatileFlag, volatileOther;
        int flag, other, data, first, second;
        long wide;
        double real;
        byte low, high;
        final byte[] bytes = new byte[70];
        Frozen frozen;
    }

    static volatile int arrived;
    static volatile boolean hasEnded;
    static volatile Object garbage;

    static void meet(int count) {
        synchronized (Litmus.class) {
            arrived++;
        }
        for (int spins = 0; arrived < count; spins++) {
            if (spins > 5000) Thread.yield();
        }
    }

    static void test(String name, Consumer<State[]> one, Consumer<State[]> other, Predicate<State> isForbidden)
            throws Exception {
        State[][] batches = new State[BATCHES][STATES];
        for (State[] batch : batches) Arrays.setAll(batch, i -> new State());
        arrived = 0;
        List<Thread> actors = new ArrayList<>();
        for (Consumer<State[]> actor : List.of(one, other)) {
            actors.add(Await.daemon(name, () -> {
                for (int batch = 0; batch < BATCHES; batch++) {
                    meet(2 * (batch + 1));
                    actor.accept(batches[batch]);
                }
            }));
        }
        for (Thread actor : actors) actor.join();
        System.out.println(name + ": " + Arrays.stream(batches).flatMap(Arrays::stream).filter(isForbidden).count());
    }

    static boolean missedTheData(State s) {
        return s.first == 1 && s.second == 0;
    }

    static boolean bothMissed(State s) {
        return s.first == 0 && s.second == 0;
    }

    public static void main(String[] args) throws Exception {
        Await.daemon("collector", () -> {
            while (!hasEnded) {
                for (int i = 0; i < 200; i++) garbage = new byte[20_000];
                Thread.sleep(1);
            }
        });

        // Each reader looks at the data first too, which tempts the compiler to use that value again.
        test("volatile hands data on",
            all -> { for (State s : all) { s.data = 1; s.volatileFlag = 1; } },
            all -> { for (State s : all) { s.other = s.data; s.first = s.volatileFlag; s.second = s.data; } },
            Litmus::missedTheData);
        test("release and acquire hand data on",
            all -> { for (State s : all) { s.data = 1; FLAG.setRelease(s, 1); s.data = 2; } },
            all -> { for (State s : all) { s.other = s.data; s.first = (int) FLAG.getAcquire(s); s.second = s.data; } },
            Litmus::missedTheData);
        test("fences hand data on",
            all -> { for (State s : all) { s.data = 1; VarHandle.releaseFence(); s.flag = 1; s.data = 2; } },
            all -> { for (State s : all) { s.other = s.data; s.first = s.flag; VarHandle.acquireFence(); s.second = s.data; } },
            Litmus::missedTheData);
        test("a monitor hands data on",
            all -> { for (State s : all) synchronized (s) { s.flag = 1; s.data = 1; } },
            all -> { for (State s : all) { s.other = s.data; synchronized (s) { s.first = s.flag; s.second = s.data; } } },
            Litmus::missedTheData);

        test("volatile accesses have one order",
            all -> { for (State s : all) { s.volatileFlag = 1; s.first = s.volatileOther; } },
            all -> { for (State s : all) { s.volatileOther = 1; s.second = s.volatileFlag; } },
            Litmus::bothMissed);
        test("so do those through handles",
            all -> { for (State s : all) { FLAG.setVolatile(s, 1); s.first = (int) OTHER.getVolatile(s); } },
            all -> { for (State s : all) { OTHER.getAndAdd(s, 1); s.second = (int) FLAG.getVolatile(s); } },
            Litmus::bothMissed);
        test("a full fence orders a store and a load",
            all -> { for (State s : all) { s.flag = 1; VarHandle.fullFence(); s.first = s.other; } },
            all -> { for (State s : all) { s.other = 1; VarHandle.fullFence(); s.second = s.flag; } },
            Litmus::bothMissed);
        test("opaque reads do not go back",
            all -> { for (State s : all) FLAG.setOpaque(s, 1); },
            all -> { for (State s : all) { s.other = s.flag; s.first = (int) FLAG.getOpaque(s); s.second = (int) FLAG.getOpaque(s); } },
            Litmus::missedTheData);

        test("final fields are seen whole",
            all -> { for (State s : all) s.frozen = new Frozen(7); },
            all -> { for (State s : all) { Frozen f = s.frozen; s.first = f == null ? 14 : f.value + (int) f.values[2]; } },
            s -> s.first != 14 || s.frozen.values[1] != 7);
        test("monitors exclude",
            all -> { for (State s : all) for (int i = 0; i < 3; i++) synchronized (s) { s.data++; } },
            all -> { for (State s : all) { synchronized (s) { s.data++; } synchronized (s) { s.data++; } } },
            s -> s.data != 5);
        test("one compare-and-set wins",
            all -> { for (State s : all) s.first = FLAG.compareAndSet(s, 0, 1) ? 1 : 0; },
            all -> { for (State s : all) s.second = FLAG.compareAndSet(s, 0, 2) ? 1 : 0; },
            s -> s.first + s.second != 1);

        test("longs and doubles do not tear",
            all -> { for (State s : all) { s.wide = -1; s.real = Math.PI; } },
            all -> { for (State s : all) { long wide = s.wide; double real = s.real; s.first = (wide == 0 || wide == -1) && (real == 0 || real == Math.PI) ? 1 : 0; } },
            s -> s.first != 1);
        test("a store leaves its neighbours alone",
            all -> { for (State s : all) { s.low = 1; for (int i = 0; i < 70; i++) if ((i & 1) == 0) s.bytes[i] = 1; } },
            all -> { for (State s : all) { s.high = 1; for (int i = 1; i < 70; i += 2) s.bytes[i] = 1; } },
            s -> s.low + s.high != 2 || new String(s.bytes).indexOf(0) >= 0);
        hasEnded = true;
    }
}
