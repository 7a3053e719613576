import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** Reads an unmapped address. */
public class Crash {
    static int peek(Unsafe unsafe, long address) {
        return unsafe.getInt(address) + 1;
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        long mapped = unsafe.allocateMemory(4);
        for (int i = 0; i < 10_000; i++) peek(unsafe, mapped);
        peek(unsafe, 16);
    }
}
