import jakarta.servlet.http.*;
import java.io.IOException;
import java.util.*;
import java.util.concurrent.*;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;

/** A Tomcat on loopback that keeps about 400 MB of orders. Each request lists twenty of them and replaces one. */
public class Shop extends HttpServlet {
    record Item(String name, int count, long cents) {}

    record Order(int id, String customer, List<Item> items) {
        static Order of(int id, int version) {
            List<Item> items = new ArrayList<>();
            for (int i = 0; i < 4; i++) items.add(new Item("article-" + (id * 7 + i + version) % 100_000, i + 1, id % 9973));
            return new Order(id, "customer-" + id % 250_000, items);
        }
    }

    static final int COUNT = 830_000;
    final Map<Integer, Order> orders = new ConcurrentHashMap<>();

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Random random = ThreadLocalRandom.current();
        StringJoiner json = new StringJoiner(",", "[", "]");
        for (int i = Integer.parseInt(request.getParameter("count")); i > 0; i--) {
            Order order = orders.get(random.nextInt(COUNT));
            long cents = order.items.stream().mapToLong(item -> item.count * item.cents).sum();
            json.add("{\"id\":" + order.id + ",\"customer\":\"" + order.customer + "\",\"cents\":" + cents + "}");
        }
        int changed = random.nextInt(COUNT);
        orders.put(changed, Order.of(changed, random.nextInt(1000)));
        response.setContentType("application/json");
        response.getWriter().write(json.toString());
    }

    /** Prints its port, and then the megabytes that are alive. */
    public static void main(String[] args) throws Exception {
        Shop shop = new Shop();
        for (int id = 0; id < COUNT; id++) shop.orders.put(id, Order.of(id, 0));
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(".");
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        Context context = tomcat.addContext("", null);
        Tomcat.addServlet(context, "shop", shop);
        context.addServletMappingDecoded("/orders", "shop");
        tomcat.start();
        System.gc();
        Runtime runtime = Runtime.getRuntime();
        System.out.println(tomcat.getConnector().getLocalPort() + " " + (runtime.totalMemory() - runtime.freeMemory() >> 20));
        tomcat.getServer().await();
    }
}
