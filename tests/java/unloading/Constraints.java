package unloading;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import support.Plugins;

/** A loader constraint binds the loaders that live, whichever others are unloaded. */
public class Constraints {
    public static class PluginValue {}

    public static class PluginService {
        public static void take(PluginValue value) {}
    }

    public static class PluginClient implements Runnable {
        public void run() {
            PluginService.take(null);
        }
    }

    /** Shares the service of another loader, and would define the value's class by itself. */
    static class Client extends Plugins {
        final Plugins server;

        Client(Plugins server) throws Exception {
            this.server = server;
            Plugins.<Runnable>instance(copyOf(PluginClient.class)).run();
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            return name.endsWith("Service") ? server.loadClass(name) : super.loadClass(name, resolve);
        }
    }

    static String defineValue(Plugins loader) throws Exception {
        try {
            loader.copyOf(PluginValue.class);
            return "defined";
        } catch (LinkageError e) {
            return e.getClass().getName();
        }
    }

    public static void main(String[] args) throws Exception {
        Plugins server = new Plugins();
        Client lasting = new Client(server);
        Reference<?> passing = Plugins.elsewhere(() -> {
            Client client = new Client(server);
            System.out.println("passing client: " + defineValue(client));
            System.out.println("server meanwhile: " + defineValue(server));
            return new WeakReference<>(client);
        });
        System.out.println("unloaded " + Plugins.isCollected(passing, 20));
        System.out.println("server afterwards: " + defineValue(server));
        System.out.println("lasting client: " + defineValue(lasting));
    }
}
