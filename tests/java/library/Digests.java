package library;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Random;
import java.util.function.Supplier;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import support.Check;

/** Checksums and digests, at every length round their block sizes and at odd offsets. */
public class Digests {
    static final byte[] BYTES = new byte[4000];
    static final ByteBuffer DIRECT = ByteBuffer.allocateDirect(BYTES.length);

    static void checksum(Supplier<Checksum> maker) {
        Check.range(maker.get().getClass().getSimpleName(), Check.ROUNDS, i -> {
            Checksum sum = maker.get();
            sum.update(i - 1500);
            sum.update(BYTES, i % 9, i % 2 == 0 ? i % 601 : i + 100);
            sum.update(DIRECT.limit(BYTES.length).position(i % 11).limit(i % 11 + i % 331));
            return sum.getValue();
        });
        byte[] highest = new byte[12_000];
        Arrays.fill(highest, (byte) -1);
        Check.range("largest sums", 80, i -> {
            Checksum sum = maker.get();
            sum.update(highest, 0, 256);
            sum.update(highest, 0, (1 + i % 2) * 5536 - 20 + i / 2);
            return sum.getValue();
        });
        Check.once("past the end", Check.withoutMessage(Check.doing(() -> maker.get().update(BYTES, 3990, 11))));
    }

    static void digest(String algorithm) throws GeneralSecurityException {
        MessageDigest digest = MessageDigest.getInstance(algorithm);
        Check.range(algorithm, 400, i -> {
            digest.update(BYTES, 0, i % 3 * 29);
            digest.update(BYTES, i % 7, i);
            return Arrays.hashCode(digest.digest());
        });
    }

    public static void main(String[] args) throws GeneralSecurityException {
        new Random(1).nextBytes(BYTES);
        DIRECT.put(BYTES);
        checksum(CRC32::new);
        checksum(CRC32C::new);
        checksum(Adler32::new);
        for (String algorithm : new String[] {"MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512", "SHA3-256"}) {
            digest(algorithm);
        }
    }
}
