// flags: -Xmx32m
package memory;

import static support.Raw.UNSAFE;

import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.VarHandle;
import java.lang.invoke.VolatileCallSite;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import sun.misc.Unsafe;
import support.Await;
import support.Check;
import support.Garbage;

/**
 * A new object that only an old one refers to survives, whichever kind of store put it there. The kinds take turns,
 * so that the record of one store cannot cover for another. Several threads store and allocate at once.
 */
public class OldToYoung {
    static final int THREADS = 3;
    static final int PLACES = 300;
    static final int WARM_UP = 600;
    static final int LARGE = 70_000;
    static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(Object[].class);
    static final VarHandle FIELD, STATIC;
    static final MethodHandle SETTER, STATIC_SETTER;
    static final MethodHandle ELEMENT_SETTER = MethodHandles.arrayElementSetter(Object[].class);
    static final Field REFLECTED, REFLECTED_STATIC;
    static final long OFFSET;

    static {
        try {
            REFLECTED = Holder.class.getDeclaredField("plain");
            REFLECTED_STATIC = Holder.class.getDeclaredField("shared");
            FIELD = MethodHandles.lookup().unreflectVarHandle(REFLECTED);
            STATIC = MethodHandles.lookup().unreflectVarHandle(REFLECTED_STATIC);
            SETTER = MethodHandles.lookup().unreflectSetter(REFLECTED);
            STATIC_SETTER = MethodHandles.lookup().unreflectSetter(REFLECTED_STATIC);
            OFFSET = UNSAFE.objectFieldOffset(REFLECTED);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    record Young(int number, int[] inner) {
        Young(int number) {
            this(number, new int[] {~number});
        }
    }

    static final class Holder implements Cloneable {
        static Object shared;
        Object plain;
        volatile Object ordered;

        Holder copy() throws CloneNotSupportedException {
            return (Holder) clone();
        }
    }

    interface Store<T> {
        void put(T place, Object value) throws Throwable;
    }

    interface Load<T> {
        Object get(T place) throws Throwable;
    }

    interface ElementStore {
        void put(Object[] array, int index, Object value) throws Throwable;
    }

    record Element(Object[] array, int index) {}

    /** A negative number warms the store up. Then the places age, and each of two rounds stores in them all. */
    static <T> void check(String label, List<T> places, Store<T> store, Load<T> load) throws Throwable {
        Young first = new Young(-1);
        for (int i = 0; i < WARM_UP; i++) store.put(places.get(0), first);
        System.gc();
        int intact = 0;
        for (int round = 0; round < 2; round++) {
            int base = round * PLACES;
            Thread[] threads = new Thread[THREADS];
            Arrays.setAll(threads, start -> Await.daemon(label, () -> {
                for (int i = start; i < places.size(); i += THREADS) {
                    store.put(places.get(i), new Young(base + i));
                    Garbage.kilobytes(16);
                }
            }));
            for (Thread thread : threads) thread.join();
            Garbage.throughTwoCollections();
            for (int i = 0; i < places.size(); i++) {
                if (load.get(places.get(i)) instanceof Young young && young.number == base + i && young.inner[0] == ~young.number) {
                    intact++;
                }
            }
        }
        Check.print(label, intact + " of " + 2 * places.size());
    }

    static <T> List<T> many(int count, Supplier<T> maker) {
        return Stream.generate(maker).limit(count).toList();
    }

    static void inFields(String label, Store<Holder> store) throws Throwable {
        check(label, many(PLACES, Holder::new), store, holder -> holder.plain);
    }

    static void inAStatic(String label, Store<Object> store) throws Throwable {
        check(label, List.of("the only one"), store, unused -> Holder.shared);
    }

    /** Some are in small arrays. The others are far apart in a large one, from its start to its end. */
    static void inElements(String label, ElementStore store) throws Throwable {
        Object[] large = new Object[LARGE];
        Element[] places = new Element[PLACES];
        Arrays.setAll(places, i -> i % 2 == 0 ? new Element(new Object[1 + i], i)
                : new Element(large, (int) ((LARGE - 1L) * (i - 1) / (PLACES - 2))));
        check(label, List.of(places), (place, value) -> store.put(place.array, place.index, value),
                place -> place.array[place.index]);
    }

    static long offsetOf(int index) {
        return Unsafe.ARRAY_OBJECT_BASE_OFFSET + (long) index * Unsafe.ARRAY_OBJECT_INDEX_SCALE;
    }

    static void bytecodes() throws Throwable {
        inFields("putfield", (holder, value) -> holder.plain = value);
        check("volatile putfield", many(PLACES, Holder::new), (holder, value) -> holder.ordered = value, holder -> holder.ordered);
        inAStatic("putstatic", (unused, value) -> Holder.shared = value);
        inElements("aastore", (array, index, value) -> array[index] = value);
        check("putfield in an object that aged since its allocation", many(THREADS, Holder::new), (holder, value) -> {
            Holder fresh = new Holder();
            holder.plain = fresh;
            if (((Young) value).number >= 0) Garbage.throughTwoCollections();
            fresh.plain = new Young(((Young) value).number);
        }, holder -> ((Holder) holder.plain).plain);
    }

    static void bulkOperations() throws Throwable {
        inElements("arraycopy", (array, index, value) -> System.arraycopy(new Object[] {value}, 0, array, index, 1));
        check("arraycopy that checks types", many(PLACES, () -> new Young[200]),
                (array, value) -> System.arraycopy(new Object[] {null, value}, 0, array, 198, 2), array -> array[199]);
        check("arraycopy that fails", many(PLACES, () -> new Young[200]), (array, value) -> {
            try {
                System.arraycopy(new Object[] {value, "no Young"}, 0, array, 198, 2);
            } catch (ArrayStoreException e) {
                array[0] = null;
            }
        }, array -> array[198]);
        Load<Object[]> last = array -> array[array.length - 1];
        check("arraycopy within a large array", many(THREADS, () -> new Object[LARGE]), (array, value) -> {
            array[LARGE / 4 - 1] = value;
            System.arraycopy(array, 0, array, LARGE / 4 * 3, LARGE / 4);
            array[LARGE / 4 - 1] = null;
        }, last);
        inElements("fill", (array, index, value) -> Arrays.fill(array, index, index + 1, value));
        check("fill of a large array", many(THREADS, () -> new Object[LARGE]),
                (array, value) -> Arrays.fill(array, ((Young) value).number < 0 ? LARGE - 10 : 0, LARGE, value), last);
        check("sort", many(THREADS, () -> new Object[600]), (array, value) -> {
            array[array.length - 1] = null;
            array[0] = value;
            Arrays.sort(array, Comparator.nullsFirst((a, b) -> 0));
        }, last);
    }

    /** A large copy may be old from the start. */
    static void copies() throws Throwable {
        Load<Holder> last = holder -> ((Object[]) holder.plain)[LARGE - 1];
        check("copyOf", many(THREADS, Holder::new),
                (holder, value) -> holder.plain = Arrays.copyOf(endingIn(value), LARGE + 1), last);
        check("clone of an array", many(THREADS, Holder::new), (holder, value) -> holder.plain = endingIn(value).clone(), last);
        check("clone of an object", many(PLACES, Holder::new), (holder, value) -> {
            holder.plain = value;
            holder.plain = holder.copy();
        }, holder -> ((Holder) holder.plain).plain);
    }

    static Object[] endingIn(Object value) {
        Object[] array = new Object[LARGE];
        array[LARGE - 1] = value;
        return array;
    }

    static void reflectionAndUnsafe() throws Throwable {
        inFields("Field.set", REFLECTED::set);
        inAStatic("Field.set of a static", REFLECTED_STATIC::set);
        inElements("Array.set", Array::set);
        inFields("putObject", (holder, value) -> UNSAFE.putObject(holder, OFFSET, value));
        inFields("putOrderedObject", (holder, value) -> UNSAFE.putOrderedObject(holder, OFFSET, value));
        inFields("compareAndSwapObject", (holder, value) -> UNSAFE.compareAndSwapObject(holder, OFFSET, holder.plain, value));
        inElements("putObjectVolatile", (array, index, value) -> UNSAFE.putObjectVolatile(array, offsetOf(index), value));
        inElements("getAndSetObject", (array, index, value) -> UNSAFE.getAndSetObject(array, offsetOf(index), value));
        inAStatic("putObject of a static", (unused, value) ->
                UNSAFE.putObject(UNSAFE.staticFieldBase(REFLECTED_STATIC), UNSAFE.staticFieldOffset(REFLECTED_STATIC), value));
    }

    static void handles() throws Throwable {
        inFields("VarHandle.setRelease", (holder, value) -> FIELD.setRelease(holder, value));
        inFields("VarHandle.compareAndExchange", (holder, value) -> FIELD.compareAndExchange(holder, holder.plain, value));
        inElements("VarHandle.compareAndSet", (array, index, value) -> ELEMENT.compareAndSet(array, index, array[index], value));
        inAStatic("VarHandle.getAndSet", (unused, value) -> STATIC.getAndSet(value));
        inFields("a setter", (holder, value) -> { SETTER.invokeExact(holder, value); });
        inAStatic("a static setter", (unused, value) -> { STATIC_SETTER.invokeExact(value); });
        inElements("an element setter", (array, index, value) -> { ELEMENT_SETTER.invokeExact(array, index, value); });
        MethodType type = MethodType.methodType(Object.class);
        for (List<CallSite> sites : List.<List<CallSite>>of(many(PLACES, () -> new MutableCallSite(type)),
                many(PLACES, () -> new VolatileCallSite(type)))) {
            check(sites.get(0).getClass().getSimpleName(), sites,
                    (site, value) -> site.setTarget(MethodHandles.constant(Object.class, value)),
                    site -> site.getTarget().invokeExact());
        }
    }

    public static void main(String[] args) throws Throwable {
        bytecodes();
        bulkOperations();
        copies();
        reflectionAndUnsafe();
        handles();
    }
}
