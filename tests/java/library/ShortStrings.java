package library;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.util.Arrays;
import java.util.Locale;
import java.util.Random;
import support.Check;

/** What optimised code does to strings inline, at every length up to where it calls C++ and beyond, and every place. */
public class ShortStrings {
    static final int LENGTHS = 150;
    static final String LETTERS = new Random(1).ints(8 * LENGTHS, 'a', 'e')
            .collect(StringBuilder::new, StringBuilder::appendCodePoint, (a, b) -> {}).toString();
    static final String WIDE_LETTERS = LETTERS.replace('a', '\u0162');

    interface Step {
        long run(int length, int place) throws Exception;
    }

    /** The place is -1, or an index, or the length. Last come some lengths that fill the widest loops. */
    static void everywhere(String label, Step step) {
        Check.range(label, LENGTHS + 12, i -> {
            int length = i < LENGTHS ? i : 250 + (i - LENGTHS) * 67;
            long digest = 0;
            for (int place = -1; place <= length; place += place < 20 || place > length - 20 ? 1 : 1 + length / 30) {
                digest = Check.mix(digest, step.run(length, place));
            }
            return digest;
        });
    }

    static String marked(String letters, int length, int place, char mark) {
        char[] chars = new char[length];
        letters.getChars(0, length, chars, 0);
        if (place >= 0 && place < length) chars[place] = mark;
        return new String(chars);
    }

    static void comparisons(String label, String letters, char mark) {
        everywhere(label + " compareTo", (length, place) -> {
            String plain = letters.substring(0, length), other = marked(letters, length, place, mark);
            String shorter = letters.substring(0, Math.max(place, 0));
            return Check.mix(plain.compareTo(other), Check.mix(other.compareTo(shorter), shorter.compareTo(plain)))
                    + (plain.equals(other) ? 1 : 0);
        });
        everywhere(label + " prefixes", (length, place) -> {
            String text = marked(letters, length, place, mark), start = letters.substring(0, length * 3 / 4);
            String end = letters.substring(length / 3, length);
            return (text.startsWith(start) ? 1 : 0) + (text.endsWith(end) ? 2 : 0) + (start.startsWith(text) ? 4 : 0)
                    + (text.startsWith(end, place) ? 8 : 0) + (text.startsWith("cccdd", place - 1) ? 16 : 0)
                    + (text.equalsIgnoreCase(marked(letters, length, place, Character.toUpperCase(mark))) ? 32 : 0)
                    + (text.regionMatches(true, length / 3, end, 0, place) ? 64 : 0);
        });
    }

    static void searches(String label, String letters, char mark) {
        everywhere(label + " indexOf a character", (length, place) -> {
            String text = marked(letters, length, place, mark);
            return Check.mix(text.indexOf(mark), Check.mix(text.indexOf(mark, length / 2), text.indexOf('d', place)))
                    + text.indexOf(mark, place + 1) + text.indexOf(mark + 0x10000) + text.indexOf(-mark);
        });
        everywhere(label + " indexOf a string", (length, place) -> {
            String text = letters.substring(0, length);
            int from = Math.max(place, 0);
            String wanted = letters.substring(from, from + 1 + (length + from) % 19);
            return Check.mix(text.indexOf(wanted), text.indexOf(wanted, place - 3))
                    + 1000L * new StringBuilder(letters).delete(length, letters.length()).indexOf(wanted, length / 4)
                    + text.indexOf("dcb", place);
        });
    }

    static void conversions(char mark) {
        String label = Integer.toHexString(mark);
        everywhere(label + " chars", (length, place) -> {
            String text = marked(LETTERS, length, place, mark);
            char[] chars = new char[length + 9];
            Arrays.fill(chars, '.');
            text.getChars(length / 5, length, chars, length % 7);
            return Check.mix(Arrays.hashCode(chars), new String(chars, length % 3, length).hashCode())
                    + new StringBuilder("\u0416").append(text).deleteCharAt(0).toString().compareTo(text);
        });
        for (Charset charset : new Charset[] {UTF_8, ISO_8859_1, US_ASCII}) {
            CharsetEncoder encoder = charset.newEncoder();
            everywhere(label + " " + charset, (length, place) -> {
                String text = marked(LETTERS, length, place, mark);
                byte[] bytes = text.getBytes(charset);
                int skipped = Math.min(bytes.length, length % 4);
                ByteBuffer out = ByteBuffer.allocate(length + 8).position(length % 5);
                encoder.reset().encode(CharBuffer.wrap(text.toCharArray()), out, true);
                return Check.mix(Arrays.hashCode(bytes), Arrays.hashCode(out.array()))
                        + new String(bytes, skipped, bytes.length - skipped, UTF_8).hashCode();
            });
        }
    }

    static void cases() {
        Locale[] locales = {Locale.ROOT, Locale.US, new Locale("tr"), new Locale("az"), new Locale("lt")};
        Check.range("case", 256 * 20, i -> {
            String text = marked((i % 3 == 0 ? "@AZ[Iiaz`{" : "0123456789").repeat(4), i % 37, i % 7, (char) (i % 256));
            String lower = text.toLowerCase(locales[i % 5]), upper = text.toUpperCase(locales[i % 5]);
            return Check.mix(lower.hashCode(), upper.hashCode()) + (lower == text ? 1 : 0) + (upper == text ? 2 : 0)
                    + (lower.equals(new String(lower.toCharArray())) ? 4 : 0);
        });
    }

    static StringBuilder kept;

    static String append(StringBuilder builder) {
        return Integer.toString(builder.capacity());
    }

    /** Only a builder that nothing can ask for its capacity may be given more. */
    static void builders() {
        Check.range("builders", Check.ROUNDS, i -> Arrays.hashCode(new Object[] {
            new StringBuilder().append("number ").append(i).append(' ').append(LETTERS, 0, i % 70).toString(),
            new StringBuilder().append(i).append(i).append(1.5 * (i % 3)).append(WIDE_LETTERS.charAt(i % 9)).toString(),
            new StringBuilder().append(i).append(i).capacity(),
            new StringBuilder().append(i).append(append(new StringBuilder().append(i).append(i))).toString(),
            (kept = new StringBuilder()).append(i).append(i).toString(), kept.capacity(),
            (kept = new StringBuilder().append(i).append(i)).toString(), kept.capacity(),
            new StringBuilder().append(i).append(i).append(1000 / (i % 1000 - 999)).toString()}));
    }

    public static void main(String[] args) {
        comparisons("Latin-1", LETTERS, '\u00e9');
        comparisons("zero", LETTERS, '\0');
        comparisons("mixed", LETTERS, '\u0163');
        comparisons("UTF-16", WIDE_LETTERS, '\u0163');
        searches("Latin-1", LETTERS, '\u00e9');
        searches("zero", LETTERS, '\0');
        searches("UTF-16", WIDE_LETTERS, '\u6301');
        cases();
        builders();
        conversions('\u00e9');
        conversions('\u0161');
        Check.range("no prefix", Check.ROUNDS, i -> LETTERS.startsWith(i % 1000 == 999 ? null : "cccdd") ? 1 : 0);
    }
}
