package library;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongBiFunction;
import support.Check;

/** String's searches, comparisons and codings in both representations, at lengths around the vector widths. */
public class StringMethods {
    private static final int[] LENGTHS = {0, 1, 2, 7, 8, 9, 15, 16, 17, 31, 32, 33, 65};
    /** ASCII, Latin-1, a character whose low byte is 'a', and a lone surrogate. */
    private static final char[] ODD_ONES = {'z', 'é', '\u0161', '\ud83d'};
    private static final String[] TEXTS = new String[LENGTHS.length * ODD_ONES.length];

    static {
        for (int i = 0; i < TEXTS.length; i++) {
            char[] chars = "ab".repeat(40).substring(0, LENGTHS[i / 4]).toCharArray();
            if (chars.length > 0) {
                chars[i % 3 == 0 ? chars.length / 2 : chars.length - 1] = ODD_ONES[i % 4];
            }
            TEXTS[i] = new String(chars);
        }
    }

    static void pairs(String label, ToLongBiFunction<String, String> f) {
        int n = TEXTS.length;
        Check.range(label, n * n, i -> f.applyAsLong(TEXTS[i % n], new String(TEXTS[i / n].toCharArray())));
    }

    public static void main(String[] args) {
        pairs("equals", (a, b) -> (a.equals(b) ? 1 : 0) + (a.equals(null) || a.equals(1) ? 2 : 0));
        pairs("compareTo", (a, b) -> a.compareTo(b));
        pairs("hashCode", (a, b) -> b.hashCode());
        pairs("indexOf", (a, b) -> a.indexOf(b) * 100 + a.concat(b).indexOf(b, a.length() - 3));
        pairs("indexOf a suffix", (a, b) -> a.indexOf(b.substring(Math.max(0, b.length() - 3))));
        pairs("lastIndexOf", (a, b) -> a.lastIndexOf(b) * 100 + a.lastIndexOf('b', b.length()));
        pairs("indexOf a character",
                (a, b) -> a.indexOf(ODD_ONES[b.length() % 4], b.length() - 9) * 100 + a.indexOf(0x10061));
        pairs("prefixes", (a, b) -> (a.startsWith(b) ? 1 : 0) + (a.endsWith(b) ? 2 : 0)
                + (a.regionMatches(true, 1, b, 1, 6) ? 4 : 0));
        pairs("charAt", (a, b) -> a.charAt(b.length() - 1));
        pairs("substring", (a, b) -> a.substring(b.length() / 2, b.length()).hashCode());
        pairs("getChars", (a, b) -> {
            char[] chars = new char[40];
            a.getChars(0, a.length(), chars, b.length() % 10);
            return Arrays.hashCode(chars);
        });
        pairs("builder",
                (a, b) -> new StringBuilder(a).append(b.length()).insert(1, b).reverse().toString().hashCode());
        for (Charset charset :
                List.of(StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1, StandardCharsets.US_ASCII)) {
            Check.range(charset.name(), Check.ROUNDS, i -> {
                byte[] bytes = TEXTS[i % TEXTS.length].getBytes(charset);
                return Check.mix(Arrays.hashCode(bytes), new String(bytes, StandardCharsets.UTF_8).hashCode());
            });
            Check.range(charset.name() + " encoder", 2 * TEXTS.length, i -> charset.encode(TEXTS[i / 2]).hashCode());
        }
        Check.print("case", "Straße ǆ ÿ".toUpperCase(Locale.ROOT) + "ΟΔΟΣ".toLowerCase(Locale.ROOT));
        Check.print("code points", "a😀b".codePoints().toArray());
    }
}
