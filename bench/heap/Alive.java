package heap;

import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What the programs share that measure the heap of one of the JDK's tools. */
final class Alive {
    private Alive() {}

    /** The suite's sources, under the folder `bench`. */
    static List<Path> sources(String bench) throws IOException {
        try (Stream<Path> files = Stream.concat(Files.list(Path.of(bench)), Files.list(Path.of(bench, "harness")))) {
            return files.filter(file -> file.toString().endsWith(".java")).sorted().toList();
        }
    }

    static void print(Object work) {
        System.gc();
        System.gc();
        long bytes = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        Reference.reachabilityFence(work);
        System.out.println("alive: " + bytes / 1024 / 1024.0 + " MB");
    }
}
