package reflection;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import support.Check;

/** Atomic and ordered access to fields, elements and byte views of each width. */
public class VarHandleAccess {
    byte b;
    byte neighbour = 77;
    short s;
    int i;
    long l;
    double d;
    Object o;
    static int shared;

    static final VarHandle B = field("b", byte.class);
    static final VarHandle S = field("s", short.class);
    static final VarHandle I = field("i", int.class);
    static final VarHandle L = field("l", long.class);
    static final VarHandle D = field("d", double.class);
    static final VarHandle O = field("o", Object.class);
    static final VarHandle ELEMENTS = MethodHandles.arrayElementVarHandle(Object[].class);
    static final VarHandle BIG_LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    static VarHandle field(String name, Class<?> type) {
        try {
            return MethodHandles.lookup().findVarHandle(VarHandleAccess.class, name, type);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static long bit(boolean value) {
        return value ? 1 : 0;
    }

    public static void main(String[] args) throws Exception {
        VarHandleAccess x = new VarHandleAccess();
        Check.range("byte", Check.ROUNDS, n -> (byte) B.getAndAdd(x, (byte) n)
                + bit(B.compareAndSet(x, (byte) (n % 2 + x.b), (byte) -n)) + x.b + x.neighbour);
        Check.range("short", Check.ROUNDS, n -> (short) S.getAndSet(x, (short) (n * 77))
                + (short) S.getAndBitwiseXor(x, (short) -n) + (short) S.getAcquire(x));
        Check.range("int", Check.ROUNDS, n -> (long) (int) I.getAndAdd(x, -n * 99_991)
                + (int) I.compareAndExchange(x, x.i + n % 2, -n) + (int) I.getVolatile(x));
        Check.range("long", Check.ROUNDS, n -> {
            L.setRelease(x, (long) n << 32);
            VarHandle.fullFence();
            return bit(L.compareAndSet(x, (long) (n | 1) << 32, -1L)) + (long) L.getAndBitwiseOr(x, 5L)
                    + (long) L.getOpaque(x);
        });
        Check.hot("doubles compare by bits", () -> {
            D.setVolatile(x, 0.0);
            return new Object[] {D.compareAndSet(x, -0.0, 1.0), D.getAndAdd(x, Double.NaN), D.getAndSet(x, 2.5), x.d};
        });
        Check.hot("references compare by identity", () -> {
            O.set(x, "a");
            return new Object[] {
                    O.compareAndSet(x, new String("a"), "b"), O.compareAndExchange(x, "a", "c"), O.getAndSet(x, null)};
        });
        VarHandle statics = MethodHandles.lookup().findStaticVarHandle(VarHandleAccess.class, "shared", int.class);
        Check.range("static", Check.ROUNDS, n -> (int) statics.getAndAdd(n) + shared);

        Check.hot("null holder", () -> (int) I.get((VarHandleAccess) null));
        Check.hot("wrong holder", () -> (int) I.get((Object) "text"));
        Check.once("wrong type", () -> (String) I.get(x));
        Check.range("elements", Check.ROUNDS,
                n -> bit(ELEMENTS.compareAndSet(new String[2], n % 4 - 1, null, n % 5 > 0 ? "" : x)));
        Check.range("byte view", Check.ROUNDS, n -> {
            byte[] bytes = new byte[12];
            BIG_LONGS.set(bytes, n % 7 - 1, n * 0x0102030405060708L);
            return (long) BIG_LONGS.get(bytes, 2) + Arrays.hashCode(bytes);
        });
        for (ByteBuffer buffer : new ByteBuffer[] {ByteBuffer.allocate(32), ByteBuffer.allocateDirect(32)}) {
            Check.range("buffer", Check.ROUNDS, n -> {
                buffer.order(n % 2 == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN).clear();
                buffer.put((byte) n)
                        .putShort((short) -n)
                        .putDouble(n / 3.0)
                        .putChar((char) -n)
                        .put(new byte[] {1, 2, 3, 4, 5, 6, 7, 8});
                return buffer.getLong(n % 26) + buffer.getInt(1) + buffer.getShort(1) + buffer.getChar(11);
            });
        }
    }
}
