package harness;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Permission;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Runs the steps of a real program again and again in one process, and times the passes that end in the second half.
 * After each pass it deletes what the steps added to the working directory, and checks that they printed the same.
 * Arguments: SECONDS MASK STEP..., where MASK matches the output that may vary, and a step is its exit code, its
 * main class and its arguments, each on a line.
 */
public final class Repeated {
    private record Step(int exitCode, Method main, List<String> arguments) {
        static Step parse(String text) throws ReflectiveOperationException {
            List<String> lines = text.lines().toList();
            Method main = Class.forName(lines.get(1)).getMethod("main", String[].class);
            return new Step(Integer.parseInt(lines.get(0)), main, lines.subList(2, lines.size()));
        }
    }

    private record Ending(int exitCode, long time, String output) {}

    private static final ByteArrayOutputStream OUTPUT = new ByteArrayOutputStream();

    /** Of the step that is running. What a step does once its exit has been refused does not count. */
    private static volatile Ending ending;

    /** A security manager is the only way to survive System.exit. This one allows all else. */
    @SuppressWarnings("removal")
    private static final class ExitTrap extends SecurityManager {
        static void set(boolean isSet) {
            System.setSecurityManager(isSet ? new ExitTrap() : null);
        }

        @Override
        public void checkPermission(Permission permission) {}

        @Override
        public void checkExit(int status) {
            end(status);
            throw new SecurityException("exit");
        }
    }

    private static void end(int exitCode) {
        if (ending == null) ending = new Ending(exitCode, System.nanoTime(), OUTPUT.toString());
    }

    /** Rhino's shell keeps its global scope and its scripts in static fields, and would run the old ones again. */
    private static void forgetScripts(Class<?> mainClass) throws ReflectiveOperationException {
        if (!mainClass.getName().equals("org.mozilla.javascript.tools.shell.Main")) return;
        Field scope = mainClass.getField("global");
        scope.set(null, scope.getType().getConstructor().newInstance());
        Field scripts = mainClass.getDeclaredField("fileList");
        scripts.setAccessible(true);
        ((List<?>) scripts.get(null)).clear();
    }

    /** Returns its nanoseconds, and appends what it printed. */
    private static long run(Step step, StringBuilder printed) throws ReflectiveOperationException {
        forgetScripts(step.main().getDeclaringClass());
        OUTPUT.reset();
        ending = null;
        long start = System.nanoTime();
        try {
            step.main().invoke(null, (Object) step.arguments().toArray(String[]::new));
            end(0);
        } catch (InvocationTargetException e) {
            if (ending == null) throw e;
        }
        if (ending.exitCode() != step.exitCode()) {
            throw new AssertionError(step + " exited with " + ending.exitCode() + "\n" + ending.output());
        }
        printed.append(ending.output());
        return ending.time() - start;
    }

    /** A folder comes after what it holds. */
    private static List<Path> files() throws IOException {
        try (Stream<Path> paths = Files.walk(Path.of("."))) {
            return paths.sorted(Comparator.reverseOrder()).toList();
        }
    }

    private static void repeat(List<Step> steps, long nanos, String mask, PrintStream report) throws Exception {
        Set<Path> inputs = Set.copyOf(files());
        String expected = null;
        long start = System.nanoTime();
        long elapsed;
        do {
            StringBuilder printed = new StringBuilder();
            long spent = 0;
            for (Step step : steps) spent += run(step, printed);
            String output = printed.toString().replaceAll(mask, "");
            if (expected == null) expected = output;
            if (!output.equals(expected)) throw new AssertionError("a later pass printed:\n" + output);
            for (Path file : files()) {
                if (!inputs.contains(file)) Files.delete(file);
            }
            elapsed = System.nanoTime() - start;
            report.println((elapsed < nanos / 2 ? "warm-up: " : "sample: ") + spent / 1e6 + " ms");
        } while (elapsed < nanos);
    }

    /** Some programs close the standard streams when they finish. */
    private static PrintStream unclosable(OutputStream target) {
        return new PrintStream(target) {
            @Override
            public void close() {}
        };
    }

    public static void main(String[] args) throws Exception {
        PrintStream out = System.out;
        PrintStream err = System.err;
        ExitTrap.set(true);
        System.setOut(unclosable(OUTPUT));
        System.setErr(unclosable(OutputStream.nullOutputStream()));
        int status = 0;
        try {
            List<Step> steps = new ArrayList<>();
            for (int n = 2; n < args.length; n++) steps.add(Step.parse(args[n]));
            repeat(steps, (long) (Double.parseDouble(args[0]) * 1e9), args[1], out);
        } catch (Exception | AssertionError e) {
            e.printStackTrace(err);
            status = 1;
        }
        ExitTrap.set(false);
        System.exit(status); // the programs may have left threads behind
    }
}
