package runner;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Runs generated programs, and prints a digest of all that each computes: {@code Runner JAR FIRST_SEED COUNT}.
 * For a single program it also prints the outcome of every call.
 */
public final class Runner {
    private static final Map<String, byte[]> WRITTEN_CLASSES = new HashMap<>();

    /** Defines the package {@code world} anew for one program. */
    private static final class ProgramLoader extends ClassLoader {
        private final ZipFile jar;
        private final long seed;

        ProgramLoader(ZipFile jar, long seed) {
            this.jar = jar;
            this.seed = seed;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("world.")) return super.loadClass(name, resolve);
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) return loaded;
            try {
                byte[] bytes = read(name.replace('.', '/').concat(".class"));
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }

        private byte[] read(String path) throws IOException {
            ZipEntry generated = jar.getEntry(seed + "/" + path);
            if (generated == null && WRITTEN_CLASSES.containsKey(path)) return WRITTEN_CLASSES.get(path);
            try (InputStream in = generated != null ? jar.getInputStream(generated) : getResourceAsStream(path)) {
                byte[] bytes = in.readAllBytes();
                if (generated == null) WRITTEN_CLASSES.put(path, bytes);
                return bytes;
            }
        }
    }

    public static void main(String[] args) throws Exception {
        long first = Long.parseLong(args[1]);
        int count = Integer.parseInt(args[2]);
        try (ZipFile jar = new ZipFile(args[0])) {
            for (long seed = first; seed < first + count; seed++) {
                Class<?> program = new ProgramLoader(jar, seed).loadClass("world.Program");
                long digest = run((Subject) program.getConstructor().newInstance(), new Inputs(seed), count == 1);
                System.out.println("seed " + seed + ": " + digest);
            }
        }
    }

    private static long run(Subject program, Inputs inputs, boolean printsCalls) {
        long digest = 0;
        for (int round = 0; round < Inputs.ROUNDS; round++) {
            inputs.startRound(round);
            program.startRound(round, inputs);
            for (int method = 0; method < program.methodCount(); method++) {
                Object outcome;
                try {
                    outcome = program.call(method, inputs);
                } catch (RuntimeException e) {
                    outcome = describe(e);
                }
                digest = digest * 31 + outcome.hashCode();
                if (printsCalls) {
                    String call = "round " + round + " m" + method;
                    System.out.println(call + ": " + outcome + ", state " + program.digest());
                }
            }
            digest = digest * 31 + program.digest();
        }
        return digest;
    }

    public static String describe(RuntimeException e) {
        StringBuilder text = new StringBuilder(e.getClass().getName());
        if (!(e instanceof ClassCastException)) text.append(": ").append(e.getMessage()); // that names an address
        for (StackTraceElement frame : e.getStackTrace()) {
            if (!frame.getClassName().startsWith("world.")) continue;
            text.append(" at ").append(frame.getMethodName()).append(':').append(frame.getLineNumber());
        }
        return text.toString();
    }
}
