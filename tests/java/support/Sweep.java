package support;

import support.Elements.Contents;

/**
 * Runs a loop at every length and alignment, and prints a line with a digest for each phase. The phases go from tame
 * to hostile, so that the loop is compiled for long runs and then meets what would make that wrong.
 *
 * <p>A loop reads {@code a} and {@code b}, writes only {@code c}, and counts from {@code lo} up to {@code hi}. It may
 * reach 4 elements beyond either, or {@code k} above, and {@code k} is below 70.
 */
public final class Sweep<I, O> {
    private static final int MARGIN = 4;
    private static final int ALIGNMENTS = 64;
    private static final int LONGEST = 200;
    private static final int DISTANCES = 70;
    private static final int SIZE = MARGIN + ALIGNMENTS + LONGEST + DISTANCES + MARGIN;
    private static final int LONG_RUN = 1500;

    public interface Loop<I, O> {
        long run(I a, I b, O c, int lo, int hi, int k);
    }

    public interface Mapping<I, O> {
        void run(I a, I b, O c, int lo, int hi, int k);
    }

    public interface Fold<I> {
        long run(I a, I b, int lo, int hi, int k);
    }

    private final Elements<I> in;
    private final Elements<O> out;
    private final Loop<I, O> loop;
    private final StringBuilder line = new StringBuilder();
    private long digest;
    private int thrown;

    private Sweep(Elements<I> in, Elements<O> out, Loop<I, O> loop) {
        this.in = in;
        this.out = out;
        this.loop = loop;
    }

    /** For a loop that both writes and returns. */
    public static <I, O> void loop(String name, Elements<I> in, Elements<O> out, Loop<I, O> loop) {
        new Sweep<>(in, out, loop).run(name);
    }

    public static <I, O> void map(String name, Elements<I> in, Elements<O> out, Mapping<I, O> mapping) {
        loop(name, in, out, (a, b, c, lo, hi, k) -> {
            mapping.run(a, b, c, lo, hi, k);
            return 0;
        });
    }

    public static <A> void map(String name, Elements<A> elements, Mapping<A, A> mapping) {
        map(name, elements, elements, mapping);
    }

    public static <I> void fold(String name, Elements<I> in, Fold<I> fold) {
        loop(name, in, null, (a, b, c, lo, hi, k) -> fold.run(a, b, lo, hi, k));
    }

    /** For a floating-point result. */
    public static long bits(double value) {
        return Double.doubleToLongBits(value);
    }

    /** A buffer's messages differ among HotSpot's tiers, and those about null have a test of their own. */
    public static long digest(RuntimeException e) {
        boolean hasFixedText = !(e instanceof NullPointerException) && e.getClass() != IndexOutOfBoundsException.class;
        String text = hasFixedText ? String.valueOf(e.getMessage()) : "";
        return Check.mix(e.getClass().getName().hashCode(), text.hashCode());
    }

    private void run(String name) {
        for (int n = 0; n < 24; n++) call(n % 3 == 2 ? Contents.ALIKE : Contents.RANDOM, n, LONGEST - n, n + 1);
        endPhase("warm");
        for (int n = 0; n <= LONGEST; n++) call(n % 3 == 2 ? Contents.ALIKE : Contents.RANDOM, n * 7, n, n * 11);
        endPhase("lengths");
        int size = SIZE + LONG_RUN;
        call(input(Contents.ALIKE, 0, size), input(Contents.ALIKE, 1, size), output(size), MARGIN, LONG_RUN, 67);
        endPhase("long");
        for (int n = 0; n < ALIGNMENTS; n++) call(Contents.values()[2 + n % 3], n, 1 + n * 37 % LONGEST, n * 3);
        endPhase("edges");
        if (in.equals(out)) overlap();
        if (in.isChecked() && (out == null || out.isChecked())) fail();
        for (int n = 0; n < 16; n++) call(Contents.FEW_EDGES, n * 5, LONGEST - n * 9, n * 13);
        endPhase("again");
        Check.print(name, line.append("thrown ").append(thrown).toString());
    }

    @SuppressWarnings("unchecked")
    private void overlap() {
        for (int k = 0; k < DISTANCES; k++) {
            O c = output(SIZE);
            I b = k % 3 == 0 ? (I) c : input(Contents.RANDOM, 1, SIZE);
            call((I) c, b, c, MARGIN + k % 5, LONGEST - k % 7, k);
        }
        endPhase("overlap");
    }

    /** Each array in turn is too short or null, and then the bounds are wrong. */
    private void fail() {
        for (int n = 0; n < 18; n++) {
            int cut = 70 + n * 7;
            int[] sizes = {SIZE, SIZE, SIZE};
            int scale = n % 3 == 2 && out != null ? out.scale() : in.scale();
            sizes[n % 3] = n < 6 ? cut / scale : cut; // a loop may use less than the scale allows
            call(input(Contents.RANDOM, 0, sizes[0]), input(Contents.RANDOM, 1, sizes[1]), output(sizes[2]), MARGIN,
                    n < 12 ? LONGEST : cut + 1, n);
        }
        I a = input(Contents.RANDOM, 0, SIZE);
        I b = input(Contents.RANDOM, 1, SIZE);
        for (int hi : new int[] {MARGIN, LONGEST}) {
            call(null, b, output(SIZE), MARGIN, hi, 1);
            call(a, null, output(SIZE), MARGIN, hi, 2);
            call(a, b, null, MARGIN, hi, 3);
        }
        int[][] bounds = {{0, SIZE}, {-1, LONGEST}, {-LONGEST, LONGEST}, {LONGEST, MARGIN}, {MARGIN, 3 * SIZE}};
        for (int[] range : bounds) call(a, b, output(SIZE), range[0], range[1], 5);
        for (int k : new int[] {-1, -MARGIN - 1, SIZE - 100, Integer.MAX_VALUE - 50, Integer.MIN_VALUE}) {
            call(a, b, output(SIZE), MARGIN, LONGEST, k);
        }
        endPhase("failing");
    }

    private I input(Contents contents, int number, int size) {
        return in.make(contents, number, size);
    }

    private O output(int size) {
        return out == null ? null : out.make(Contents.RANDOM, 2, size);
    }

    private void call(Contents contents, int alignment, int length, int k) {
        int lo = MARGIN + alignment % ALIGNMENTS;
        call(input(contents, 0, SIZE), input(contents, 1, SIZE), output(SIZE), lo, lo + length, k % DISTANCES);
    }

    private void call(I a, I b, O c, int lo, int hi, int k) {
        long result;
        try {
            result = loop.run(a, b, c, lo, hi, k);
        } catch (RuntimeException e) {
            result = digest(e);
            thrown++;
        }
        digest = Check.mix(Check.mix(digest, result), Elements.digest(c));
    }

    private void endPhase(String name) {
        line.append(name).append(' ').append(Integer.toHexString(Long.hashCode(digest))).append(", ");
        digest = 0;
    }
}
