package memory;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.AbstractList;
import support.Check;

/** sun.misc.Unsafe, through reflection, since javac warns about naming it. */
public class UnsafeAccess {
    static long shared = 5;
    boolean flag;
    char letter = 'a';
    double real = 1.5;
    Object link;

    static Object unsafe(String name, Object... arguments) throws Throwable {
        Field instance = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        for (Method method : instance.getType().getMethods()) {
            if (!method.getName().equals(name) || method.getParameterCount() != arguments.length) continue;
            try {
                return method.invoke(instance.get(null), arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }
        throw new NoSuchMethodException(name);
    }

    static Object offset(String field) throws Throwable {
        return unsafe("objectFieldOffset", UnsafeAccess.class.getDeclaredField(field));
    }

    public static void main(String[] args) throws Throwable {
        UnsafeAccess object = (UnsafeAccess) unsafe("allocateInstance", UnsafeAccess.class);
        Check.print("no constructor ran", object.real);
        unsafe("putBoolean", object, offset("flag"), true);
        unsafe("putCharVolatile", object, offset("letter"), '\uffee');
        unsafe("putDouble", object, offset("real"), -2.25);
        Check.print("stored", object.flag + " " + (int) object.letter + " " + object.real);
        Check.print("swapped", unsafe("compareAndSwapObject", object, offset("link"), null, "first"));
        Check.print("not swapped", unsafe("compareAndSwapObject", object, offset("link"), null, "second"));
        Check.print("link", object.link);

        Field field = UnsafeAccess.class.getDeclaredField("shared");
        unsafe("getAndAddLong", unsafe("staticFieldBase", field), unsafe("staticFieldOffset", field), 1L << 40);
        Check.print("static", shared);
        Check.once("a static is no instance field", () -> offset("shared"));
        for (Class<?> type : new Class<?>[] {AbstractList.class, Runnable.class, int[].class, int.class, Class.class}) {
            Check.once("allocate " + type, () -> unsafe("allocateInstance", type));
        }
        Check.once("scale", () -> unsafe("arrayIndexScale", char[].class));
        Check.once("scale of no array", () -> unsafe("arrayIndexScale", String.class));
        Check.once("checked exception", () -> unsafe("throwException", new Exception("unannounced")));

        long address = (long) unsafe("allocateMemory", 8L);
        unsafe("setMemory", address, 8L, (byte) 0x11);
        address = (long) unsafe("reallocateMemory", address, 4096L);
        unsafe("putShort", address + 1, (short) -2);
        byte[] copy = new byte[8];
        unsafe("copyMemory", null, address, copy, (long) (int) unsafe("arrayBaseOffset", byte[].class), 8L);
        unsafe("freeMemory", address);
        Check.print("off the heap", copy);

        ByteBuffer buffer = ByteBuffer.allocateDirect(64).order(ByteOrder.BIG_ENDIAN);
        buffer.asLongBuffer().put(new long[] {0x0102030405060708L, 1, 2, 3, 4, 5, 6, -7});
        int[] ints = new int[16];
        char[] chars = new char[32];
        buffer.asIntBuffer().get(ints);
        buffer.asCharBuffer().get(chars);
        Check.print("copied with swapping", new Object[] {ints, chars});
    }
}
