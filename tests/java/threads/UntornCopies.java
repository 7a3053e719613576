package threads;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.ShortBuffer;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import sun.misc.Unsafe;
import support.Await;
import support.Check;
import support.Raw;

/** A copy reads and writes whole elements: while they flip between two values, no third one is ever seen. */
public class UntornCopies {
    static final int[] LENGTHS = {1, 1, 1, 2, 3, 5, 9, 33};
    static final int SIZE = 33;
    static final long NANOS_EACH = 80_000_000;
    static volatile boolean done;

    static class Fields implements Cloneable {
        char letter;
        int number;
        volatile long wide;

        boolean isCopiedWhole() {
            try {
                Fields copy = (Fields) clone();
                return isWhole((short) copy.letter) && isWhole(copy.number) && isWhole(copy.wide);
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }
    }

    /** The writer is given 0 and -1 in turn. The reader is given a length, and says if all that it saw was whole. */
    static void race(String label, IntConsumer writer, IntPredicate reader) throws InterruptedException {
        done = false;
        Thread flipper = Await.daemon(label, () -> {
            for (int value = 0; !done; value = ~value) writer.accept(value);
        });
        boolean isWhole = true;
        for (long start = System.nanoTime(); System.nanoTime() - start < NANOS_EACH; ) {
            for (int length : LENGTHS) isWhole &= reader.test(length);
        }
        done = true;
        flipper.join();
        Check.print(label, isWhole ? "whole" : "torn");
    }

    static boolean isWhole(long value) {
        return value == 0 || value == -1;
    }

    static void arrays() throws InterruptedException {
        short[] shorts = new short[SIZE], shortCopy = new short[SIZE];
        race("shorts read", value -> shorts[0] = (short) value, length -> {
            System.arraycopy(shorts, 0, shortCopy, 0, length);
            return isWhole(shortCopy[0]);
        });
        short[][] shortRows = {new short[SIZE], new short[SIZE]};
        Arrays.fill(shortRows[1], (short) -1);
        race("shorts written", value -> System.arraycopy(shortRows[-value], 0, shorts, 1, 1), unused -> isWhole(shorts[1]));
        int[] ints = new int[SIZE], intCopy = new int[SIZE];
        race("ints read", value -> ints[0] = value, length -> {
            System.arraycopy(ints, 0, intCopy, 0, length);
            return isWhole(intCopy[0]);
        });
        char[] letter = new char[1];
        race("array cloned", value -> letter[0] = (char) value,
                unused -> isWhole((short) letter.clone()[0]) && isWhole((short) Arrays.copyOf(letter, 2)[0]));
        Fields fields = new Fields();
        race("object cloned", value -> fields.wide = fields.number = (short) (fields.letter = (char) value),
                unused -> fields.isCopiedWhole());
        Object[] ends = {"near", new byte[1 << 20]};
        Object[] references = {ends[0]}, referenceCopy = new Object[1];
        race("references", value -> references[0] = ends[-value], unused -> {
            System.arraycopy(references, 0, referenceCopy, 0, 1);
            return referenceCopy[0] == ends[0] || referenceCopy[0] == ends[1];
        });
    }

    /** The unit is the largest that divides both addresses and the length. */
    static void rawMemory() throws InterruptedException {
        Unsafe unsafe = Raw.UNSAFE;
        long base = Unsafe.ARRAY_LONG_BASE_OFFSET;
        long[] from = new long[SIZE], to = new long[SIZE];
        race("copyMemory", value -> unsafe.putLongVolatile(from, base, value), length -> {
            unsafe.copyMemory(from, base, to, base, 2L * length);
            boolean isWhole = isWhole((short) to[0]);
            unsafe.copyMemory(from, base, to, base, 4L * length);
            isWhole &= isWhole((int) to[0]);
            unsafe.copyMemory(from, base, to, base, 8L * length);
            return isWhole && isWhole(to[0]);
        });
        race("setMemory", value -> {
            unsafe.setMemory(from, base, 2, (byte) value);
            unsafe.setMemory(from, base + 8, 4, (byte) value);
            unsafe.setMemory(from, base + 16, 24, (byte) value);
        }, unused -> isWhole(unsafe.getShortVolatile(from, base)) && isWhole(unsafe.getIntVolatile(from, base + 8))
                && isWhole(unsafe.getLongVolatile(from, base + 32)));
    }

    /** In the order that is not the machine's, a bulk copy swaps the bytes of each element. */
    static void buffers(ByteOrder order) throws InterruptedException {
        ShortBuffer shorts = ByteBuffer.allocateDirect(2 * SIZE).order(order).asShortBuffer();
        short[] shortCopy = new short[SIZE];
        race("shorts of a buffer, " + order, value -> shorts.put(0, (short) value), length -> {
            shorts.get(0, shortCopy, 0, length);
            return isWhole(shortCopy[0]);
        });
        IntBuffer ints = ByteBuffer.allocateDirect(4 * SIZE).order(order).asIntBuffer();
        int[][] rows = {new int[SIZE], new int[SIZE]};
        Arrays.fill(rows[1], -1);
        race("ints into a buffer, " + order, value -> ints.put(0, rows[-value]), length -> isWhole(ints.get(length - 1)));
    }

    public static void main(String[] args) throws Exception {
        arrays();
        rawMemory();
        buffers(ByteOrder.LITTLE_ENDIAN);
        buffers(ByteOrder.BIG_ENDIAN);
    }
}
