package heap;

import harness.Benchmark;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Small maps of lists of boxes, with strings for keys, as a parsed request might be. */
public final class SmallCollections extends Benchmark {
    SmallCollections() {
        super("SmallCollections", 2025169375L);
    }

    private static Map<String, List<Long>> document(int number) {
        Map<String, List<Long>> fields = new HashMap<>();
        for (int field = 0; field < 6; field++) {
            List<Long> values = new ArrayList<>();
            for (int i = 0; i < (number + field) % 16; i++) {
                values.add(1000L + number * i);
            }
            fields.put(Integer.toString(number + field), values);
        }
        return fields;
    }

    @Override
    protected long iterate() {
        long sum = 0;
        for (int number = 0; number < 10_000; number++) {
            for (List<Long> values : document(number).values()) {
                sum += values.isEmpty() ? 1 : values.get(values.size() - 1);
            }
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        new SmallCollections().run(args);
    }
}
