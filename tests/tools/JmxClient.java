import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.tools.attach.VirtualMachine;
import java.lang.management.*;
import javax.management.*;
import javax.management.remote.*;

/** Connects to Patient, which the argument names by its process's number or by a URL. */
public class JmxClient {
    public static void main(String[] arguments) throws Exception {
        String url = arguments[0].startsWith("service:") ? arguments[0]
                : VirtualMachine.attach(arguments[0]).startLocalManagementAgent();
        try (JMXConnector connector = JMXConnectorFactory.connect(new JMXServiceURL(url))) {
            MBeanServerConnection server = connector.getMBeanServerConnection();
            System.out.println(ManagementFactory.getPlatformMXBean(server, RuntimeMXBean.class)
                    .getSystemProperties().get("sun.java.command"));
            System.out.println(ManagementFactory.getPlatformMXBean(server, MemoryMXBean.class)
                    .getHeapMemoryUsage().getUsed() > 3 << 20);
            var diagnostic = ManagementFactory.getPlatformMXBean(server, HotSpotDiagnosticMXBean.class);
            diagnostic.setVMOption("HeapDumpPath", "elsewhere");
            System.out.println(diagnostic.getVMOption("HeapDumpPath").getValue());
            Object dump = server.invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"), "threadPrint",
                    new Object[] {new String[] {"-l"}}, new String[] {String[].class.getName()});
            System.out.println(dump.toString().contains("at Patient.main("));
        }
    }
}
