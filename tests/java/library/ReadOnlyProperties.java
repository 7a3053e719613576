// flags: -Djava.vm.name=7 -Djava.vm.vendor=7 -Djava.vm.version=7 -Djava.vm.info=7 -Djava.vm.specification.name=7 -Djava.vm.specification.vendor=7 -Djava.vm.specification.version=7 -Djdk.debug=7 -Dsun.management.compiler=7 -Dsun.nio.MaxDirectMemorySize=7 -Djava.library.path=7 -Djava.vendor=7
package library;

import java.nio.ByteBuffer;
import java.util.TreeSet;

/** The command line cannot replace the properties that say which VM this is, nor set the VM's internal ones. */
public class ReadOnlyProperties {
    public static void main(String[] args) {
        for (String name : new TreeSet<>(System.getProperties().stringPropertyNames())) {
            if (System.getProperty(name).equals("7")) System.out.println(name + " was replaced");
        }
        System.out.println(ByteBuffer.allocateDirect(100).capacity());
    }
}
