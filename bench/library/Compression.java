package library;

import java.nio.charset.StandardCharsets;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** Checksums and zlib, which the JDK calls through JNI. */
final class Compression {
    private static final byte[] BLOCK = Inputs.bytes(1 << 16);
    private static final byte[] TEXT = Inputs.lines(1, 4000, " ")[0].getBytes(StandardCharsets.UTF_8);
    private static final Deflater DEFLATER = new Deflater();
    private static final Inflater INFLATER = new Inflater();
    private static final byte[] PACKED = new byte[TEXT.length];
    private static final int PACKED_LENGTH = (int) deflate();

    private Compression() {}

    private static long checksums(Checksum checksum, int length, int rounds) {
        long sum = 0;
        for (int round = 0; round < rounds; round++) {
            checksum.reset();
            checksum.update(BLOCK, round % 16, length - round % 32);
            sum += checksum.getValue();
        }
        return sum;
    }

    static long adler32() {
        return checksums(new Adler32(), 60_000, 400);
    }

    static long adler32Short() {
        return checksums(new Adler32(), 60, 50_000);
    }

    static long crc32() {
        return checksums(new CRC32(), 60_000, 400);
    }

    static long crc32Short() {
        return checksums(new CRC32(), 60, 50_000);
    }

    static long crc32c() {
        return checksums(new CRC32C(), 60_000, 400);
    }

    static long crc32cShort() {
        return checksums(new CRC32C(), 60, 50_000);
    }

    static long deflate() {
        DEFLATER.reset();
        DEFLATER.setInput(TEXT);
        DEFLATER.finish();
        return DEFLATER.deflate(PACKED);
    }

    /** A few bytes at a time, so that most of the work is to pin two arrays for a JNI call. */
    static long jniWithArrays() throws DataFormatException {
        byte[] piece = new byte[2];
        INFLATER.reset();
        INFLATER.setInput(PACKED, 0, PACKED_LENGTH);
        long sum = 0;
        while (!INFLATER.finished()) sum += INFLATER.inflate(piece) + piece[0];
        return sum;
    }

    /** The native function only reads a field. */
    static long jniCalls() {
        long sum = 0;
        for (int round = 0; round < 50_000; round++) sum += DEFLATER.getAdler();
        return sum;
    }
}
