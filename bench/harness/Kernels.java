package harness;

import java.util.function.Function;
import java.util.function.IntConsumer;

/**
 * A suite of small loops over arrays whose length is the property "length". An iteration makes as many calls as
 * handle four million elements, so times at different lengths can be compared.
 */
public final class Kernels {
    private static final int LENGTH = Integer.getInteger("length", 4000);
    private static final int ELEMENTS = 4_000_000;

    private final Suite suite = new Suite();

    /**
     * The set-up makes the arrays, and returns what calls the kernel a given number of times. Each case has that
     * loop to itself, because a shared one would add a virtual call, which costs more than a short kernel.
     */
    public void add(String name, Function<Data, IntConsumer> setUp) {
        suite.add(name, () -> new Kernel(name, setUp, digestOfOneCall(setUp)));
    }

    /** The arguments are those of {@link Suite#run}. */
    public void run(String... args) throws Exception {
        suite.run(args);
    }

    private static long digestOfOneCall(Function<Data, IntConsumer> setUp) {
        Data data = new Data(LENGTH);
        setUp.apply(data).accept(1);
        return data.digest();
    }

    /** A digest takes far longer than the kernel, so it is taken only twice: before it is compiled, and after. */
    private static final class Kernel extends Benchmark {
        private final Function<Data, IntConsumer> setUp;
        private final long coldDigest;
        private final IntConsumer repeat;
        private final int calls;

        Kernel(String name, Function<Data, IntConsumer> setUp, long coldDigest) {
            super(name, coldDigest);
            this.setUp = setUp;
            this.coldDigest = coldDigest;
            Data data = new Data(LENGTH);
            repeat = setUp.apply(data);
            calls = (int) Math.max(1, ELEMENTS / data.elements);
        }

        @Override
        protected long iterate() {
            repeat.accept(calls);
            return coldDigest;
        }

        @Override
        protected void verify() {
            check(digestOfOneCall(setUp));
        }
    }
}
