package library;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Comparing strings, and looking for things in them. */
final class Searching {
    private static final String[] WORDS = Inputs.words(2000, 2, 14);
    private static final String[] PATHS =
            Arrays.stream(WORDS).map(word -> "/usr/share/doc/packages/".concat(word)).toArray(String[]::new);
    private static final String[] PATH_COPIES =
            Arrays.stream(PATHS).map(path -> new String(path.toCharArray())).toArray(String[]::new);
    private static final String[] LINES = Inputs.lines(1000, 8, ",");
    private static final String[] PAGES = Inputs.lines(20, 1000, " ");
    private static final String[] PAGE_COPIES = Inputs.lines(20, 1000, " ");
    private static final String[] WIDE_LINES = Inputs.lines(1000, 8, "\u2014");
    private static final Pattern PAIR = Pattern.compile("([a-m]+),([n-z]\\w*)");

    private Searching() {}

    private static long compareNeighbours(String[] texts) {
        long sum = 0;
        for (int round = 1; round <= 100; round++) {
            for (int i = round; i < texts.length; i++) sum += texts[i].compareTo(texts[i - round]);
        }
        return sum;
    }

    static long compareWords() {
        return compareNeighbours(WORDS);
    }

    static long comparePaths() {
        return compareNeighbours(PATHS);
    }

    static long compareWide() {
        return compareNeighbours(WIDE_LINES);
    }

    static long comparePages() {
        long sum = 0;
        for (int round = 0; round < 200; round++) {
            for (int i = 0; i < PAGES.length; i++) sum += 1 + PAGES[i].compareTo(PAGE_COPIES[i]);
        }
        return sum;
    }

    private static long countEqual(String[] first, String[] second, int rounds) {
        long count = 0;
        for (int round = 0; round < rounds; round++) {
            for (int i = 0; i < first.length; i++) count += first[i].equals(second[i ^ (round & 1)]) ? 1 : 0;
        }
        return count;
    }

    static long equalPaths() {
        return countEqual(PATHS, PATH_COPIES, 100);
    }

    static long equalPages() {
        return countEqual(PAGES, PAGE_COPIES, 400);
    }

    static long equalsIgnoreCase() {
        long count = 0;
        for (int round = 0; round < 20; round++) {
            for (int i = 0; i < PATHS.length; i++) count += PATHS[i].equalsIgnoreCase(PATH_COPIES[i]) ? 1 : 0;
        }
        return count;
    }

    static long startsWith() {
        long count = 0;
        for (int round = 0; round < 40; round++) {
            for (String path : PATHS) count += (path.startsWith("/usr/share/") ? 1 : 0) + (path.endsWith("s") ? 2 : 0);
        }
        return count;
    }

    private static long findAll(String[] texts, char wanted, int rounds) {
        long sum = 0;
        for (int round = 0; round < rounds; round++) {
            for (String text : texts) {
                for (int at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + 1)) sum += at;
                sum++;
            }
        }
        return sum;
    }

    static long indexOfChar() {
        return findAll(LINES, ',', 20);
    }

    static long indexOfWideChar() {
        return findAll(WIDE_LINES, '\u2014', 20);
    }

    static long indexOfCharInPages() {
        return findAll(PAGES, '!', 300);
    }

    private static long find(String[] texts, String wanted, int rounds) {
        long sum = 0;
        for (int round = 0; round < rounds; round++) {
            for (String text : texts) sum += text.indexOf(wanted);
        }
        return sum;
    }

    static long indexOfString() {
        return find(LINES, "e,a", 60);
    }

    static long indexOfStringInPages() {
        return find(PAGES, "tamper", 60);
    }

    static long hashFreshWords() {
        long sum = 0;
        for (int round = 0; round < 60; round++) {
            for (String line : LINES) sum += line.substring(round % 8, 10 + round % 12).hashCode();
        }
        return sum;
    }

    static long regex() {
        long sum = 0;
        for (String line : LINES) {
            for (Matcher matcher = PAIR.matcher(line); matcher.find(); ) sum += matcher.group(2).length();
        }
        return sum;
    }
}
