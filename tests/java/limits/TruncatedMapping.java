package limits;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import support.Check;

/** Touching a mapped file beyond its new end throws InternalError, though perhaps a little later. */
public class TruncatedMapping {
    private static final int SIZE = 1 << 20;
    private static final int[] TABLE = new int[256];
    private static ByteBuffer buffer;

    static void check(String label, Check.Action access) throws Exception {
        var file = Files.createTempFile("mapped", null);
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE)) {
            buffer = channel.map(FileChannel.MapMode.READ_WRITE, 0, SIZE);
            Check.hot(label, Check.doing(access));
            channel.truncate(0);
            Check.once(label + ", truncated", Check.withoutMessage(() -> {
                while (true) {
                    access.run();
                    Object[][] throughTheRuntime = new Object[1][1]; // where HotSpot delivers the error
                }
            }));
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = new byte[1000];
        check("read", () -> TABLE[buffer.get(5000) + 128]++);
        check("write", () -> buffer.putDouble(5000, 1.5));
        check("copy from", () -> buffer.get(5000, bytes));
        check("copy to", () -> buffer.put(5000, bytes));
        check("copy swapped", () -> buffer.order(ByteOrder.BIG_ENDIAN).asIntBuffer().put(new int[100]));
    }
}
