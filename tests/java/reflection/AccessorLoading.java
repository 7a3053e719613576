package reflection;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import support.Check;
import support.Plugins;

/** The accessors that reflection generates for frequent calls do not ask a loader for a class that it has. */
public class AccessorLoading {
    public static class PluginPart {}

    public static class Plugin {
        public int measure(PluginPart[] parts, PluginPart extra) {
            return parts == null && extra == null ? 0 : 1;
        }
    }

    /** It defines whatever it is asked for, so a second request fails. */
    static class Forgetful extends Plugins {
        final List<String> asked = new ArrayList<>();

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.contains("$Plugin")) return super.loadClass(name, resolve);
            asked.add(name);
            return define(bytesOf(name));
        }
    }

    public static void main(String[] args) throws Exception {
        Forgetful loader = new Forgetful();
        Class<?> part = loader.copyOf(PluginPart.class);
        Class<?> plugin = loader.copyOf(Plugin.class);
        Constructor<?> constructor = plugin.getConstructor();
        Method measure = plugin.getMethod("measure", part.arrayType(), part);
        Check.hot("measured", () -> measure.invoke(constructor.newInstance(), null, Plugins.instance(part)));
        Check.print("asked for", loader.asked);
    }
}
