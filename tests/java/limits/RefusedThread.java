// flags: -XX:+ExitOnOutOfMemoryError -Xlog:disable
package limits;

/** A thread that the system refuses is the program's to handle: the option is for the VM's own limits. */
public class RefusedThread {
    public static void main(String[] args) {
        try {
            new Thread(null, () -> {}, "huge", 1L << 50).start();
        } catch (OutOfMemoryError e) {
            System.out.println(e);
        }
    }
}
