import harness.Benchmark;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Lambdas and streams: reports over a list of orders. */
public final class OrderStreams extends Benchmark {
    record Item(int price, int quantity) {}

    record Order(int id, String region, List<Item> items) {
        int total() {
            return items.stream().mapToInt(item -> item.price() * item.quantity()).sum();
        }
    }

    private final List<Order> orders = new ArrayList<>();

    OrderStreams() {
        super("OrderStreams", 2581828777L);
        Random random = new Random(9);
        List<String> regions = List.of("north", "south", "east", "west", "abroad");
        for (int id = 0; id < 6000; id++) {
            List<Item> items = random.ints(1 + random.nextInt(6), 1, 500)
                    .mapToObj(price -> new Item(price, 1 + price % 4))
                    .toList();
            orders.add(new Order(id, regions.get(random.nextInt(regions.size())), items));
        }
    }

    @Override
    protected long iterate() {
        Map<String, Integer> revenue =
                orders.stream().collect(Collectors.groupingBy(Order::region, Collectors.summingInt(Order::total)));
        List<Integer> largestAbroad = orders.stream()
                .filter(order -> order.region().equals("abroad"))
                .sorted(Comparator.comparingInt(Order::total).reversed())
                .limit(10)
                .map(Order::id)
                .toList();
        long bulkPrices = orders.stream()
                .flatMap(order -> order.items().stream())
                .filter(item -> item.quantity() > 2)
                .map(Item::price)
                .distinct()
                .count();
        IntUnaryOperator discount = price -> price - price / 10;
        long priceList = IntStream.range(0, 50_000).map(discount.andThen(price -> price + 5)).asLongStream().sum();
        return revenue.hashCode() + largestAbroad.hashCode() + bulkPrices + priceList;
    }

    public static void main(String[] args) throws Exception {
        new OrderStreams().run(args);
    }
}
