package reflection;

import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Objects;

/** The boot loader lists only packages that it can describe, which that of a proxy is not. */
public class BootPackages {
    public static void main(String[] args) {
        Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (proxy, method, arguments) -> null);
        Package[] packages = Package.getPackages();
        System.out.println("nulls: " + Arrays.stream(packages).filter(Objects::isNull).count());
        System.out.println("java.lang: " + Arrays.asList(packages).contains(Object.class.getPackage()));
    }
}
