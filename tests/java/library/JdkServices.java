package library;

import java.beans.Introspector;
import java.beans.PropertyDescriptor;
import java.io.StringReader;
import java.io.StringWriter;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.time.Instant;
import java.time.ZoneId;
import java.util.BitSet;
import java.util.concurrent.Callable;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.stream.StreamResult;
import javax.xml.transform.stream.StreamSource;
import support.Check;

/** Parts of the JDK that lean on the VM: they generate classes, walk stacks, and load modules and libraries. */
public class JdkServices {
    static final String STYLESHEET = """
            <stylesheet version='1.0' xmlns='http://www.w3.org/1999/XSL/Transform'>
              <output method='text'/><template match='b'><value-of select='@x + 1'/></template>
            </stylesheet>""";

    static native int unlinked(long number, String[] texts);

    static Object transform() throws Exception {
        StringWriter result = new StringWriter();
        TransformerFactory.newInstance().newTransformer(new StreamSource(new StringReader(STYLESHEET)))
                .transform(new StreamSource(new StringReader("<a><b x='41'/></a>")), new StreamResult(result));
        return result;
    }

    static Object encrypt() throws Exception {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(new byte[16], "AES"),
                new GCMParameterSpec(128, new byte[12]));
        return cipher.doFinal(new byte[5]);
    }

    static Object logSource() {
        StringBuilder source = new StringBuilder();
        Logger logger = Logger.getAnonymousLogger();
        logger.setFilter((LogRecord record) -> source.append(record.getSourceMethodName()).isEmpty());
        logger.info("filtered out");
        return source;
    }

    public static void main(String[] args) {
        Check.once("XSLT", JdkServices::transform);
        Check.once("cipher", JdkServices::encrypt);
        Check.once("logging", JdkServices::logSource);
        Check.once("time zone", () -> Instant.ofEpochSecond(1_000_000_000).atZone(ZoneId.of("Asia/Tokyo")));
        Check.once("clocks agree", () -> Math.abs(Instant.now().toEpochMilli() - System.currentTimeMillis()) < 600_000);
        Check.once("beans", () -> Stream.of(Introspector.getBeanInfo(BitSet.class).getPropertyDescriptors())
                .map(PropertyDescriptor::getName).toList());
        Check.once("module image", () -> Files.size(FileSystems.getFileSystem(URI.create("jrt:/"))
                .getPath("/modules/java.base/java/lang/Object.class")));
        Check.once("handle proxy", MethodHandleProxies.asInterfaceInstance(Callable.class,
                MethodHandles.constant(Object.class, 3))::call);
        Check.once("unlinked native", () -> unlinked(0, args));
    }
}
