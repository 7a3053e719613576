package harness;

/** Lets bench/run check that a command starts the VM it is meant to. */
public final class VmName {
    public static void main(String[] args) {
        System.out.println(System.getProperty("java.vm.name"));
        System.out.println(System.getProperty("java.version"));
    }
}
