package harness;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;

/** The named cases of one section of bench/run, and the command line of that section's class Cases. */
public final class Suite {
    private final Map<String, Callable<Benchmark>> cases = new LinkedHashMap<>();

    /** A case is made only when it runs, so that the others leave no trace in its heap or its profiles. */
    public void add(String name, Callable<Benchmark> maker) {
        if (cases.put(name, maker) != null) throw new IllegalArgumentException("two cases are named " + name);
    }

    /**
     * With no argument, lists the cases. Otherwise the first argument is a case, and the others are those of
     * {@link Benchmark#run}. With "all", or names joined by commas, they share the process and print a line each.
     */
    public void run(String... args) throws Exception {
        if (args.length == 0) {
            cases.keySet().forEach(System.out::println);
            return;
        }
        String[] durations = Arrays.copyOfRange(args, 1, args.length);
        if (cases.containsKey(args[0])) {
            make(args[0]).run(durations);
            return;
        }
        List<String> names = args[0].equals("all") ? List.copyOf(cases.keySet()) : List.of(args[0].split(","));
        double sumOfLogs = 0;
        for (String name : names) {
            double millis = make(name).leastMillis(durations);
            sumOfLogs += Math.log(millis);
            printRow(name, millis);
        }
        printRow("geometric mean", Math.exp(sumOfLogs / names.size()));
    }

    private Benchmark make(String name) throws Exception {
        if (!cases.containsKey(name)) {
            throw new IllegalArgumentException("no case is named " + name + "; choose from " + cases.keySet());
        }
        return cases.get(name).call();
    }

    private static void printRow(String name, double millis) {
        System.out.printf(Locale.ROOT, "%-24s %10.4f ms%n", name, millis);
    }
}
