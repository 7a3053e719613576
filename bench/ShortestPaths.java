import harness.Benchmark;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/** Collections of boxed values: Dijkstra's algorithm with lists, hash maps, a heap and a sorted map. */
public final class ShortestPaths extends Benchmark {
    private static final int TOWNS = 8000;

    record Road(int to, int length) {}

    record Visit(int town, int distance) implements Comparable<Visit> {
        @Override
        public int compareTo(Visit other) {
            return Integer.compare(distance, other.distance);
        }
    }

    private final Map<Integer, List<Road>> roads = new HashMap<>();

    ShortestPaths() {
        super("ShortestPaths", 6760417120841762330L);
        Random random = new Random(8);
        for (int town = 0; town < TOWNS; town++) {
            List<Road> outgoing = new ArrayList<>();
            for (int i = 0; i < 5; i++) {
                outgoing.add(new Road(random.nextInt(TOWNS), 1 + random.nextInt(1000)));
            }
            roads.put(town, outgoing);
        }
    }

    private Map<Integer, Integer> distancesFrom(int start) {
        Map<Integer, Integer> distances = new HashMap<>(Map.of(start, 0));
        Set<Integer> settled = new HashSet<>();
        PriorityQueue<Visit> queue = new PriorityQueue<>(List.of(new Visit(start, 0)));
        while (!queue.isEmpty()) {
            Visit visit = queue.poll();
            if (!settled.add(visit.town())) {
                continue;
            }
            for (Road road : roads.get(visit.town())) {
                int distance = visit.distance() + road.length();
                if (distance < distances.getOrDefault(road.to(), Integer.MAX_VALUE)) {
                    distances.put(road.to(), distance);
                    queue.add(new Visit(road.to(), distance));
                }
            }
        }
        return distances;
    }

    @Override
    protected long iterate() {
        Map<Integer, Integer> townsAtDistance = new TreeMap<>();
        for (int distance : distancesFrom(0).values()) {
            townsAtDistance.put(distance, townsAtDistance.getOrDefault(distance, 0) + 1);
        }
        long hash = 0;
        for (Map.Entry<Integer, Integer> entry : townsAtDistance.entrySet()) {
            hash = hash * 31 + entry.getKey() * entry.getValue();
        }
        return hash;
    }

    public static void main(String[] args) throws Exception {
        new ShortestPaths().run(args);
    }
}
