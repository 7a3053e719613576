// flags: -Xmx512m -XX:+UseSerialGC -XX:ActiveProcessorCount=2
package memory;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import support.Check;

/** Collecting a long list takes time in proportion to its length, wherever its nodes keep their link and their items. */
public class LongLists {
    static final int LENGTH = 1_500_000;
    static final int TIMES_ALLOWED = 4;
    static final OperatingSystemMXBean SYSTEM = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();

    static final class Node {
        Object before;
        Node next;
        Object after;
    }

    static int ofNodes(int lists) {
        Node[] heads = new Node[lists];
        for (int i = 0; i < LENGTH; i++) {
            int list = i / (LENGTH / lists);
            Node node = new Node();
            node.before = new Object[1];
            node.next = heads[list];
            node.after = new Object[1];
            heads[list] = node;
        }
        System.gc();
        int length = 0;
        for (Node node : heads) {
            for (; node != null; node = node.next) length++;
        }
        return length;
    }

    /** This one grows at its tail, so older cells point to younger ones. */
    static int ofArrays(int link) {
        Object[] head = new Object[2], tail = head;
        for (int i = 0; i < LENGTH; i++) {
            tail[1 - link] = new Object[1];
            tail = (Object[]) (tail[link] = new Object[2]);
        }
        System.gc();
        int length = 0;
        for (; head != tail; head = (Object[]) head[link]) length++;
        return length;
    }

    /** In processor time, so that load does not matter. */
    static long nanos(String label, Check.Case test) {
        long start = SYSTEM.getProcessCpuTime();
        Check.once(label, test);
        return SYSTEM.getProcessCpuTime() - start;
    }

    public static void main(String[] args) {
        long allowed = TIMES_ALLOWED * nanos("as many nodes in short lists", () -> ofNodes(15_000));
        Check.print("in time", nanos("the link between two items", () -> ofNodes(1)) < allowed);
        Check.print("in time", nanos("the link first", () -> ofArrays(0)) < allowed);
        Check.print("in time", nanos("the link last", () -> ofArrays(1)) < allowed);
    }
}
