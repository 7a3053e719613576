package generator;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Writes one valid, terminating program for each seed, in a folder of that name: {@code Generator JAR FIRST_SEED
 * COUNT}. It prints how many methods they have.
 */
public final class Generator {
    public static void main(String[] args) throws IOException {
        long first = Long.parseLong(args[1]);
        int methods = 0;
        try (ZipOutputStream jar = new ZipOutputStream(new BufferedOutputStream(new FileOutputStream(args[0])))) {
            jar.setLevel(Deflater.NO_COMPRESSION);
            for (long seed = first; seed < first + Integer.parseInt(args[2]); seed++) {
                Program program = new Program(seed);
                methods += program.methodCount;
                for (Map.Entry<String, byte[]> file : program.classFiles.entrySet()) {
                    jar.putNextEntry(new ZipEntry(seed + "/" + file.getKey() + ".class"));
                    jar.write(file.getValue());
                }
            }
        }
        System.out.println(methods);
    }
}
