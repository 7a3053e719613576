// flags: -Xmx64m -Dseen=yes
package management;

import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.ObjectName;
import javax.management.RuntimeMBeanException;
import javax.management.openmbean.CompositeData;
import support.Check;

public class PlatformBeans {
    static class LoadedLate {}

    static Object kept;

    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
    }

    static BlockingQueue<Notification> listenTo(Iterable<?> beans) {
        BlockingQueue<Notification> queue = new LinkedBlockingQueue<>();
        for (Object bean : beans) {
            ((NotificationEmitter) bean).addNotificationListener((each, unused) -> queue.add(each), null, null);
        }
        return queue;
    }

    static void memory() throws Exception {
        BlockingQueue<Notification> ofCollections = listenTo(ManagementFactory.getGarbageCollectorMXBeans());
        BlockingQueue<Notification> ofThresholds = listenTo(java.util.List.of(ManagementFactory.getMemoryMXBean()));
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported()) {
                pool.setCollectionUsageThreshold(10 << 20);
            }
        }
        long before = collections();
        kept = new byte[20 << 20];
        System.gc();
        Check.print("collected", collections() > before);
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        Check.print("heap in 10 MB", heap.getUsed() / (10 << 20) + " of " + heap.getMax() / (10 << 20));
        Check.print("besides", ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed() > 0);
        Check.print("threshold", ofThresholds.take().getType());

        GarbageCollectionNotificationInfo info;
        do {
            info = GarbageCollectionNotificationInfo.from((CompositeData) ofCollections.take().getUserData());
        } while (!info.getGcCause().equals("System.gc()"));
        Check.print("notified", info.getGcAction() + " " + (info.getGcInfo().getDuration() >= 0));
    }

    /** Reading any attribute gives a value, or says that the feature is absent. */
    static void readEverything(MBeanServer server) throws Exception {
        for (ObjectName name : server.queryNames(null, null)) {
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                } catch (RuntimeMBeanException e) {
                    if (!(e.getCause() instanceof UnsupportedOperationException)) throw e;
                }
            }
        }
    }

    public static void main(String[] args) throws Exception {
        var runtime = ManagementFactory.getRuntimeMXBean();
        Check.print("arguments", runtime.getInputArguments().contains("-Dseen=yes"));
        Check.print("process", runtime.getPid() == ProcessHandle.current().pid());
        Check.print("clock", Math.abs(runtime.getStartTime() + runtime.getUptime() - System.currentTimeMillis()) < 60_000);
        Check.print("specification", runtime.getManagementSpecVersion());

        var classes = ManagementFactory.getClassLoadingMXBean();
        long loaded = classes.getTotalLoadedClassCount();
        kept = new LoadedLate();
        Check.print("loaded", classes.getTotalLoadedClassCount() > loaded);

        var system = (com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        Check.print("system", system.getAvailableProcessors() + " " + system.getTotalMemorySize());
        var diagnostics = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        Check.print("option", diagnostics.getVMOption("MaxHeapSize").getValue());
        Check.once("no such option", () -> diagnostics.getVMOption("Nonsense"));
        memory();

        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        Check.print("by name", server.getAttribute(new ObjectName("java.lang:type=Memory"), "Verbose"));
        readEverything(server);
    }
}
