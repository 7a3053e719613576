package library;

import static library.Inputs.sample;

import java.util.Locale;
import java.util.StringJoiner;

/** Putting strings together, and taking them apart. */
final class Texts {
    private static final String[] WORDS = Inputs.words(2000, 2, 14);
    private static final String[] LINES = Inputs.lines(1000, 8, ",");
    private static final int[] NUMBERS = Inputs.ints(2000);

    private Texts() {}

    static long concatenate() {
        long sum = 0;
        for (int round = 0; round < 20; round++) {
            for (int i = 1; i < WORDS.length; i++) sum += sample(WORDS[i - 1] + "." + WORDS[i]);
        }
        return sum;
    }

    static long concatenateNumbers() {
        long sum = 0;
        for (int round = 0; round < 10; round++) {
            for (int i = 0; i < WORDS.length; i++) sum += sample("id=" + i + ", " + WORDS[i] + ':' + NUMBERS[i]);
        }
        return sum;
    }

    static long appendWords() {
        long sum = 0;
        for (int round = 0; round < 50; round++) {
            StringBuilder text = new StringBuilder();
            for (String word : WORDS) text.append(word).append(' ');
            sum += sample(text.toString());
        }
        return sum;
    }

    static long appendChain() {
        long sum = 0;
        for (int round = 0; round < 10; round++) {
            for (int i = 0; i < WORDS.length; i++) {
                sum += sample(new StringBuilder().append('<').append(WORDS[i]).append(" n=").append(i).append("/>")
                        .toString());
            }
        }
        return sum;
    }

    static long appendToBuffer() {
        long sum = 0;
        for (int round = 0; round < 20; round++) {
            StringBuffer text = new StringBuffer();
            for (int i = 0; i < WORDS.length; i++) text.append(WORDS[i]).append(NUMBERS[i]);
            sum += sample(text.toString());
        }
        return sum;
    }

    static long join() {
        long sum = 0;
        for (int round = 0; round < 5; round++) {
            for (int i = 0; i + 4 <= WORDS.length; i++) {
                StringJoiner joiner = new StringJoiner(", ", "[", "]");
                for (int n = 0; n < 4; n++) joiner.add(WORDS[i + n]);
                sum += sample(joiner.toString());
            }
        }
        return sum;
    }

    static long split() {
        long sum = 0;
        for (int round = 0; round < 5; round++) {
            for (String line : LINES) {
                for (String field : line.split(",")) sum += field.length();
            }
        }
        return sum;
    }

    static long substring() {
        long sum = 0;
        for (int round = 0; round < 80; round++) {
            for (String line : LINES) sum += sample(line.substring(round % 7, line.length() - round % 11).trim());
        }
        return sum;
    }

    static long replace() {
        long sum = 0;
        for (int round = 0; round < 5; round++) {
            for (String line : LINES) sum += sample(line.replace(",", ", ").replace('a', 'A'));
        }
        return sum;
    }

    static long changeCase() {
        long sum = 0;
        for (int round = 0; round < 5; round++) {
            for (String line : LINES) sum += sample(line.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT));
        }
        return sum;
    }

    static long toCharsAndBack() {
        long sum = 0;
        for (int round = 0; round < 20; round++) {
            for (String word : WORDS) {
                char[] letters = word.toCharArray();
                letters[0] ^= ' ';
                sum += sample(new String(letters));
            }
        }
        return sum;
    }

    static long classifyCharacters() {
        long sum = 0;
        for (int round = 0; round < 10; round++) {
            for (String line : LINES) {
                for (int i = 0; i < line.length(); i++) {
                    char c = line.charAt(i);
                    sum += Character.isDigit(c) ? 1 : Character.isWhitespace(c) ? 2 : Character.isLowerCase(c) ? 3 : 4;
                }
            }
        }
        return sum;
    }

    static long format() {
        long sum = 0;
        for (int i = 0; i < WORDS.length; i++) {
            sum += sample(String.format(Locale.ROOT, "%s: %8d", WORDS[i], NUMBERS[i]));
        }
        return sum;
    }

    static long printAndParseIntegers() {
        long sum = 0;
        for (int round = 0; round < 10; round++) {
            for (int number : NUMBERS) sum += Integer.parseInt(Integer.toString(number));
        }
        return sum;
    }

    static long printAndParseDoubles() {
        double sum = 0;
        for (int number : NUMBERS) sum += Double.parseDouble(Double.toString(number / 1000.0));
        return (long) sum;
    }
}
