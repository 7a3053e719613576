package library;

import java.util.Arrays;
import java.util.Random;

/** Makes the same inputs in every run. */
final class Inputs {
    private Inputs() {}

    static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }

    static int[] ints(int length) {
        return new Random(length).ints(length, 0, 1 << 30).map(n -> n >> n % 28).toArray();
    }

    /** Of lower-case letters, with lengths from {@code shortest} to {@code longest}. */
    static String[] words(int count, int shortest, int longest) {
        Random random = new Random(count);
        String[] words = new String[count];
        for (int i = 0; i < count; i++) {
            char[] letters = new char[shortest + random.nextInt(longest - shortest + 1)];
            for (int at = 0; at < letters.length; at++) letters[at] = (char) ('a' + random.nextInt(26));
            words[i] = new String(letters);
        }
        return words;
    }

    /** Each has this many words, with the separator between them. */
    static String[] lines(int count, int wordsInEach, String separator) {
        String[] words = words(count * wordsInEach, 2, 10);
        String[] lines = new String[count];
        for (int i = 0; i < count; i++) {
            lines[i] = String.join(separator, Arrays.copyOfRange(words, i * wordsInEach, (i + 1) * wordsInEach));
        }
        return lines;
    }

    /** A cheap checksum of a result, which reads only three of its bytes. */
    static long sample(byte[] bytes) {
        return bytes.length + 31L * bytes[0] + 961L * bytes[bytes.length / 2] + 29791L * bytes[bytes.length - 1];
    }

    static long sample(String text) {
        return text.length() + 31L * text.charAt(text.length() / 2);
    }
}
