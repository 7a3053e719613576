import harness.Benchmark;
import java.util.Random;

/** Bit operations over a byte array: CRC-32, FNV-1a and a rotate-and-multiply hash. */
public final class Checksums extends Benchmark {
    private static final int[] CRC_TABLE = crcTable();

    private final byte[] data = new byte[1 << 20];

    Checksums() {
        super("Checksums", 6903992077104998901L);
        new Random(3).nextBytes(data);
    }

    private static int[] crcTable() {
        int[] table = new int[256];
        for (int i = 0; i < table.length; i++) {
            int value = i;
            for (int bit = 0; bit < 8; bit++) {
                value = (value & 1) != 0 ? 0xEDB88320 ^ (value >>> 1) : value >>> 1;
            }
            table[i] = value;
        }
        return table;
    }

    private static int crc32(byte[] bytes) {
        int crc = -1;
        for (byte b : bytes) {
            crc = CRC_TABLE[(crc ^ b) & 0xFF] ^ (crc >>> 8);
        }
        return ~crc;
    }

    private static long fnv1a(byte[] bytes) {
        long hash = 0xCBF29CE484222325L;
        for (byte b : bytes) {
            hash = (hash ^ (b & 0xFF)) * 0x100000001B3L;
        }
        return hash;
    }

    private static int mixWords(byte[] bytes) {
        int hash = bytes.length;
        for (int i = 0; i + 3 < bytes.length; i += 4) {
            int word = bytes[i] & 0xFF | (bytes[i + 1] & 0xFF) << 8 | (bytes[i + 2] & 0xFF) << 16 | bytes[i + 3] << 24;
            hash = Integer.rotateLeft(hash ^ word * 0x9E3779B1, 13) * 5 + Integer.bitCount(word);
        }
        return hash;
    }

    @Override
    protected long iterate() {
        return fnv1a(data) + crc32(data) + mixWords(data);
    }

    public static void main(String[] args) throws Exception {
        new Checksums().run(args);
    }
}
