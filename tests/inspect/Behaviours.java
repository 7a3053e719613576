import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

/** Short programs that agree or disagree between the modes. */
public class Behaviours {
    static boolean hasJit() {
        return ManagementFactory.getCompilationMXBean() != null;
    }

    /** Adds a line to the file, and answers how many it has. */
    static int log(String file, Object line) throws Exception {
        Files.writeString(Path.of(file), line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        return Files.readAllLines(Path.of(file)).size();
    }

    /** Each step needs the last, so that even optimised code runs for many samples. */
    static long fixedWork() {
        long x = 1;
        for (int i = 0; i < 60_000_000; i++) {
            x = (x ^ x >> 3) + (i & 7) * (i | 5);
        }
        return x;
    }

    static long otherWork() {
        long x = 1;
        for (int i = 0; i < 30_000_000; i++) {
            x ^= x * 31 + i;
        }
        return x;
    }

    /** Prints a short line, and then one that is so many megabytes long and differs near its end. */
    static void flood(int megabytes) {
        System.out.println("first");
        byte[] megabyte = new byte[1 << 20];
        Arrays.fill(megabyte, (byte) 'x');
        for (int i = 0; i < megabytes; i++) {
            System.out.writeBytes(megabyte);
        }
        System.out.println(hasJit());
    }

    /** Waits to be ended, and then takes its time over that. */
    static void linger(String file, long millisToEnd) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> LockSupport.parkNanos(millisToEnd * 1_000_000)));
        log(file, ProcessHandle.current().pid());
        Thread.sleep(60_000);
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "nothing" -> { }
            case "sleep" -> Thread.sleep(Long.parseLong(args[1]));
            case "work" -> System.out.println(fixedWork());
            case "take-turns" -> System.out.println(log(args[1], "run") % 2 == 0 ? fixedWork() : otherWork());
            case "fill" -> Arrays.fill(new byte[200 << 20], (byte) 1);
            case "log-options" -> log(args[1], hasJit() + " " + ManagementFactory.getRuntimeMXBean().getInputArguments());
            case "log-input" -> log(args[1], Arrays.hashCode(System.in.readAllBytes()));
            case "read-a-little" -> System.out.println(System.in.read());
            case "slow-at-first" -> Thread.sleep(log(args[1], "run") == 1 ? 1500 : 0);
            case "disagree" -> System.out.println("same\n" + args[1] + hasJit() + "\nsame");
            case "flood" -> flood(Integer.parseInt(args[1]));
            case "linger" -> linger(args[1], Long.parseLong(args[2]));
            case "log-property" -> log(args[1], System.getProperty(args[2]));
            case "fail-with-jit" -> {
                System.err.println("about to exit");
                System.exit(hasJit() ? 3 : 0);
            }
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
