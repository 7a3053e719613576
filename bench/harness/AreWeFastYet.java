package harness;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Arrays;

/** Times one Are We Fast Yet benchmark from the class path. Arguments: NAME SIZE, then those of {@link #run}. */
public final class AreWeFastYet extends Benchmark {
    private static final long VERIFIED = 1;

    private final Object benchmark;
    private final Method runAndVerify;
    private final int size;

    private AreWeFastYet(String name, int size) throws ReflectiveOperationException {
        super(name, VERIFIED);
        Constructor<?> constructor = Class.forName(name).getDeclaredConstructor();
        constructor.setAccessible(true); // not all of the suite's classes are public
        this.benchmark = constructor.newInstance();
        this.runAndVerify = benchmark.getClass().getMethod("innerBenchmarkLoop", int.class);
        runAndVerify.setAccessible(true);
        this.size = size;
    }

    @Override
    protected long iterate() throws ReflectiveOperationException {
        return (Boolean) runAndVerify.invoke(benchmark, size) ? VERIFIED : 0;
    }

    public static void main(String[] args) throws Exception {
        new AreWeFastYet(args[0], Integer.parseInt(args[1])).run(Arrays.copyOfRange(args, 2, args.length));
    }
}
