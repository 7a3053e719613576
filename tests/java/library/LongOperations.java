package library;

import java.lang.reflect.Array;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import sun.misc.Unsafe;
import support.Await;
import support.Check;
import support.Raw;

/** Bulk operations on either side of 256 KB, above which they let the thread stop, beside collections and dumps. */
public class LongOperations {
    static final int THRESHOLD = 256 << 10;
    static final int WARM_UP = 600;
    static final byte[] NOISE = new byte[3 * THRESHOLD + 64];
    static final String LETTERS;
    static final Object[] BOXES = new Object[NOISE.length / Integer.BYTES];

    static {
        Random random = new Random(1);
        random.nextBytes(NOISE);
        LETTERS = random.ints(1009, 'a', 'z').collect(StringBuilder::new, StringBuilder::appendCodePoint, (a, b) -> {})
                .toString().repeat(NOISE.length / 1000);
        Arrays.setAll(BOXES, i -> (int) NOISE[i]);
    }

    /** The step takes a count of elements: small ones until it is compiled, then those around the threshold. */
    static void check(String label, int elementBytes, Check.Step step) {
        int edge = THRESHOLD / elementBytes;
        int[] counts = {edge - 1, edge, edge + 3, 3 * edge + 5};
        Check.range(label, WARM_UP + counts.length, i -> step.run(i < WARM_UP ? 4 + i % 40 : counts[i - WARM_UP]));
    }

    static byte[] bytes(int count) {
        return Arrays.copyOf(NOISE, count);
    }

    static char[] chars(int count) {
        char[] array = new char[count];
        ByteBuffer.wrap(NOISE).asCharBuffer().get(array);
        return array;
    }

    static int[] ints(int count) {
        int[] array = new int[count];
        ByteBuffer.wrap(NOISE).asIntBuffer().get(array);
        return array;
    }

    static long[] longs(int count) {
        long[] array = new long[count];
        ByteBuffer.wrap(NOISE).asLongBuffer().get(array);
        return array;
    }

    /** Moves the elements up and down, by a little and by half. */
    static <T> T shifted(T array) {
        int count = Array.getLength(array);
        System.arraycopy(array, 0, array, 1, count - 1);
        System.arraycopy(array, 3, array, 0, count - 3);
        System.arraycopy(array, 0, array, count / 2, count - count / 2);
        System.arraycopy(array, count / 3, array, 0, count - count / 3);
        return array;
    }

    static void copies() {
        check("bytes", 1, n -> Arrays.hashCode(shifted(bytes(n).clone())));
        check("chars", 2, n -> Arrays.hashCode(shifted(chars(n).clone())));
        check("ints", 4, n -> Arrays.hashCode(shifted(ints(n).clone())));
        check("longs", 8, n -> Arrays.hashCode(shifted(longs(n).clone())));
        for (int width : new int[] {4, 8}) {
            check("references", width, n -> Arrays.hashCode(shifted(Arrays.copyOf(BOXES, n).clone())));
            check("a store that fails late", width, n -> {
                Object[] from = Arrays.copyOf(BOXES, n);
                from[n - 2] = "no number";
                Integer[] to = new Integer[n];
                try {
                    System.arraycopy(from, 0, to, 0, n);
                    return 0;
                } catch (ArrayStoreException e) {
                    return Arrays.hashCode(to);
                }
            });
        }
    }

    static void fills() {
        check("fill bytes", 1, n -> {
            byte[] array = bytes(n + 2);
            Arrays.fill(array, 1, n + 1, (byte) n);
            return Arrays.hashCode(array);
        });
        check("fill chars", 2, n -> {
            char[] array = chars(n);
            Arrays.fill(array, '\u1234');
            return Arrays.hashCode(array);
        });
        check("fill ints", 4, n -> {
            int[] array = ints(n + 2);
            Arrays.fill(array, 1, n + 1, -n);
            return Arrays.hashCode(array);
        });
        check("fill longs", 8, n -> {
            long[] array = longs(n);
            Arrays.fill(array, n * 0x1234567891L);
            return Arrays.hashCode(array);
        });
        check("fill references", 8, n -> {
            Object[] array = new Object[n + 2];
            Arrays.fill(array, 1, n + 1, Integer.toString(n));
            return Arrays.hashCode(array);
        });
    }

    static void comparisons() {
        check("compare bytes", 1, n -> {
            byte[] a = bytes(n), b = bytes(n);
            long digest = Arrays.mismatch(a, b) + (Arrays.equals(a, b) ? 1 : 2);
            for (int place : new int[] {n - 1, n * 2 / 3, Math.min(THRESHOLD, n / 2), 0}) {
                b[place]++;
                digest = Check.mix(digest, Arrays.mismatch(a, b) * 4L + (Arrays.equals(a, b) ? 1 : 2));
                digest = Check.mix(digest, Arrays.compare(a, b));
            }
            return digest;
        });
        check("compare longs", 8, n -> {
            long[] a = longs(n), b = longs(n);
            boolean wereEqual = Arrays.equals(a, b);
            b[n - 1] ^= Long.MIN_VALUE;
            return List.of(wereEqual, Arrays.equals(a, b), Arrays.mismatch(a, 1, n, b, 1, n)).hashCode();
        });
    }

    static void strings(String label, int charBytes, char mark) {
        check(label + " searched", charBytes, n -> {
            String text = LETTERS.substring(0, n - 2) + mark + "!";
            return List.of(text.indexOf(mark), text.indexOf('?'), text.indexOf(mark + "!"), text.indexOf("!!"),
                    text.lastIndexOf('?'), text.lastIndexOf(text.substring(0, 3)), text.hashCode()).hashCode();
        });
        check(label + " compared", charBytes, n -> {
            String start = mark + LETTERS.substring(0, n - 2);
            String a = start + "a", b = start + "c";
            return List.of(a.equals(b), a.equals(start + "a"), a.compareTo(b), b.compareTo(start),
                    a.startsWith(start), a.compareTo(start + '\u20ac')).hashCode();
        });
        check(label + " converted", charBytes, n -> {
            String text = LETTERS.substring(0, n - 1) + mark;
            byte[] encoded = text.getBytes(StandardCharsets.UTF_8);
            return List.of(new String(text.toCharArray()).equals(text), Arrays.hashCode(encoded),
                    new String(encoded, StandardCharsets.UTF_8).equals(text),
                    Arrays.hashCode(text.getBytes(StandardCharsets.ISO_8859_1)),
                    new StringBuilder(text).append('\u20ac').toString().hashCode()).hashCode();
        });
    }

    static void checksums() {
        ByteBuffer direct = ByteBuffer.allocateDirect(NOISE.length).put(NOISE);
        for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            check(sum.getClass().getSimpleName(), 1, n -> {
                sum.update(NOISE, 3, n);
                sum.update(direct.limit(n + 1).position(1));
                return sum.getValue();
            });
        }
    }

    static void codes() throws GeneralSecurityException {
        MessageDigest digest = MessageDigest.getInstance("SHA-1");
        check("SHA-1", 1, n -> Arrays.hashCode(digest.digest(bytes(n))));
        for (String mode : new String[] {"AES/CBC/PKCS5Padding", "AES/CTR/NoPadding"}) {
            Cipher cipher = Cipher.getInstance(mode);
            cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(bytes(16), "AES"), new IvParameterSpec(bytes(16)));
            check(mode, 1, n -> Arrays.hashCode(cipher.doFinal(NOISE, 1, n)));
        }
        check("Base64", 1, n -> Arrays.hashCode(Base64.getDecoder().decode(Base64.getEncoder().encode(bytes(n)))));
        BigInteger factor = new BigInteger(bytes(70));
        check("BigInteger", 1, n -> {
            BigInteger number = new BigInteger(bytes(n));
            return number.multiply(factor).add(number).multiply(BigInteger.TEN).divide(factor).hashCode();
        });
    }

    static void rawMemory() {
        long base = Unsafe.ARRAY_BYTE_BASE_OFFSET;
        long outside = Raw.UNSAFE.allocateMemory(NOISE.length);
        check("copyMemory", 1, n -> {
            byte[] array = bytes(n + 8);
            Raw.UNSAFE.copyMemory(array, base, array, base + 8, n);
            Raw.UNSAFE.copyMemory(array, base + 3, array, base, n);
            Raw.UNSAFE.copyMemory(array, base + 1, null, outside, n);
            Raw.UNSAFE.copyMemory(null, outside, array, base + 2, n);
            return Arrays.hashCode(array);
        });
        check("setMemory", 1, n -> {
            byte[] array = bytes(n + 2);
            Raw.UNSAFE.setMemory(array, base + 1, n, (byte) 0x5a);
            return Arrays.hashCode(array);
        });
        ByteBuffer swapping = ByteBuffer.allocateDirect(NOISE.length).order(ByteOrder.BIG_ENDIAN);
        check("swapped copies", 4, n -> {
            int[] array = ints(n);
            swapping.asIntBuffer().put(array);
            swapping.duplicate().order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().get(array);
            return Arrays.hashCode(array);
        });
    }

    public static void main(String[] args) throws GeneralSecurityException {
        Await.daemon("stopper", () -> {
            while (true) {
                long start = System.nanoTime();
                System.gc();
                Thread.getAllStackTraces();
                Thread.sleep(1 + (System.nanoTime() - start) / 1_000_000);
            }
        });
        copies();
        fills();
        comparisons();
        strings("Latin-1", 1, '\u00e9');
        strings("UTF-16", 2, '\u0416');
        checksums();
        codes();
        rawMemory();
    }
}
