import java.io.File;
import java.util.*;
import org.graalvm.visualvm.lib.jfluid.heap.*;

/** Prints what VisualVM's reader finds in a dump of Patient's heap. */
public class DumpReader {
    public static void main(String[] arguments) throws Exception {
        Heap heap = HeapFactory.createHeap(new File(arguments[0]));
        JavaClass patient = heap.getJavaClassByName("Patient");
        long sum = 0;
        Instance last = (Instance) patient.getValueOfStaticField("last");
        for (Instance item = last; item != null; item = (Instance) item.getValueOfField("previous"))
            sum += (Integer) item.getValueOfField("number")
                    + Long.parseLong(((PrimitiveArrayInstance) item.getValueOfField("square")).getValues().get(0));
        System.out.println(last.getJavaClass().getInstancesCount() + " items, " + sum);
        System.out.println(((PrimitiveArrayInstance) ((Instance) last.getValueOfField("label")).getValueOfField("value")).getValues());
        List<String> large = ((PrimitiveArrayInstance) patient.getValueOfStaticField("LARGE")).getValues();
        System.out.println(large.size() + " " + large.get(large.size() - 1) + " " + patient.getValueOfStaticField("RATIO"));
        System.out.println(patient.getClassLoader().getJavaClass().getName() + " " + patient.getSuperClass().getName());
        for (GCRoot root : heap.getGCRoots(patient.getInstances().get(0))) {
            JavaFrameGCRoot local = (JavaFrameGCRoot) root;
            System.out.println("local of " + local.getThreadGCRoot().getStackTrace()[local.getFrameNumber()].getMethodName());
        }
        System.out.println(heap.getSystemProperties().get("java.specification.version"));
        System.out.println(last.getNearestGCRootPointer().getJavaClass().getName());
    }
}
