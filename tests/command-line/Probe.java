import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.util.stream.IntStream;

/** Does what its first argument says, so that the tests can see the effect of launcher options. */
public class Probe {
    static class WithoutMain {}

    static class InstanceMain {
        public void main(String[] args) {}
    }

    public static void main(String[] args) throws Exception {
        Runtime runtime = Runtime.getRuntime();
        switch (args[0]) {
            case "echo" -> System.out.println(String.join("|", args));
            case "property" -> System.out.println(System.getProperty(args[1]));
            case "exit" -> System.exit(Integer.parseInt(args[1]));
            case "halt" -> runtime.halt(Integer.parseInt(args[1]));
            case "throw" -> throw new IllegalStateException("thrown from main");
            case "max-memory" -> System.out.println(runtime.maxMemory() >> 20);
            case "total-memory" -> System.out.println(runtime.totalMemory() >> 20);
            case "growth" -> System.out.println(bytesTakenBy(32 << 20) >> 20);
            case "collect" -> System.gc();
            case "drop-classes" -> dropClasses();
            case "compute" -> System.out.println(sumOfSquares(calledOnce()));
            case "vm-arguments" -> System.out.println(ManagementFactory.getRuntimeMXBean().getInputArguments());
            case "agent-properties" -> System.out.println(
                    Class.forName("jdk.internal.vm.VMSupport").getMethod("getAgentProperties").invoke(null));
            case "processors" -> System.out.println(runtime.availableProcessors());
            case "assertions" -> System.out.println(
                    Probe.class.desiredAssertionStatus() + " " + java.util.List.class.desiredAssertionStatus());
            case "modules" -> System.out.println(ModuleLayer.boot().modules().size() + " "
                    + Object.class.getModule().isOpen("java.lang", Probe.class.getModule()));
            case "is-boot-class" -> System.out.println(Probe.class.getClassLoader() == null);
            case "collect-often" -> IntStream.range(0, 100).forEach(i -> System.gc());
            case "exhaust" -> exhaustHeapTwice();
            case "container" -> System.out.println(
                    Class.forName("jdk.internal.platform.Metrics").getMethod("systemMetrics").invoke(null) != null);
            case "max-metaspace" -> ManagementFactory.getMemoryPoolMXBeans().stream()
                    .filter(pool -> pool.getName().equals("Metaspace"))
                    .forEach(pool -> System.out.println(pool.getUsage().getMax()));
            case "crash" -> crash();
            case "depth" -> System.out.println(depth());
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    private static long bytesTakenBy(int length) {
        long before = usedMemory();
        byte[] array = new byte[length];
        long after = usedMemory();
        Reference.reachabilityFence(array);
        return after - before;
    }

    private static long usedMemory() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    private static void dropClasses() throws Exception {
        byte[] bytes = Probe.class.getResourceAsStream("Probe$WithoutMain.class").readAllBytes();
        for (int i = 0; i < 20; i++) MethodHandles.lookup().defineHiddenClass(bytes, false);
        System.gc();
    }

    private static void exhaustHeapTwice() {
        for (int i = 0; i < 2; i++) {
            try {
                System.out.println(new long[100_000_000].length);
            } catch (OutOfMemoryError e) {
                System.out.println("caught in " + ProcessHandle.current().pid());
            }
        }
    }

    private static void crash() throws ReflectiveOperationException {
        System.out.println(ProcessHandle.current().pid());
        Class<?> type = Class.forName("sun.misc.Unsafe");
        Field field = type.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        type.getMethod("putInt", long.class, int.class).invoke(field.get(null), 16, 0);
    }

    private static int depth() {
        try {
            return depth() + 1;
        } catch (StackOverflowError full) {
            return 0;
        }
    }

    private static int calledOnce() {
        return 1_000_000;
    }

    private static long sumOfSquares(int count) {
        long sum = 0;
        for (long i = 0; i < count; i++) {
            sum += i * i;
        }
        return sum;
    }
}
