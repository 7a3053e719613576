// flags: -Dsun.boot.library.path=first -Dsun.boot.library.path=second
package library;

import java.util.List;
import java.util.zip.Deflater;

/** The option adds to the folder of the JDK's own native libraries, which are still found. */
public class BootLibraryPath {
    public static void main(String[] args) {
        System.out.println(new Deflater().getTotalIn());
        List<String> folders = List.of(System.getProperty("sun.boot.library.path").split(":"));
        System.out.println(folders.get(0).equals(System.getProperty("java.home") + "/lib"));
        System.out.println(folders.subList(1, folders.size()));
    }
}
