package heap;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;

/** The rows that a server keeps, and the requests that it answers from them. */
final class Table {
    /** With its key, its entry in the map and its slot there, where references have 32 bits. */
    private static final int ROW_BYTES = 214;
    private static final int COLUMNS = 8;
    private static final int DEFAULT_REQUESTS = 3_000_000;
    private static final int REQUESTS_IN_A_STEP = 64;

    private record Row(String name, long[] values, int version) {}

    private record Cell(String row, int column, long value) {}

    private final Map<Integer, Row> rows = new HashMap<>();
    private final SplittableRandom random = new SplittableRandom(1);
    private List<Cell> lastReply;

    static int rowsIn(String megabytes) {
        return (int) ((Long.parseLong(megabytes) << 20) / ROW_BYTES);
    }

    static int requestsIn(String[] args) {
        return args.length > 1 ? Integer.parseInt(args[1]) : DEFAULT_REQUESTS;
    }

    Table(int size) {
        for (int key = 0; key < size; key++) {
            put(key, 0);
        }
    }

    void put(int key, int version) {
        long[] values = new long[COLUMNS];
        Arrays.fill(values, (long) key + version);
        rows.put(key, new Row("row " + key, values, version));
    }

    int anyKey() {
        return random.nextInt(rows.size());
    }

    /** Builds a reply, which lives until the next one, and checks it. Returns the row's version. */
    int answer(int key) {
        Row row = rows.get(key);
        List<Cell> reply = new ArrayList<>();
        String title = row.name.concat(":");
        for (long value : row.values.clone()) {
            reply.add(new Cell(title, reply.size(), value));
        }
        lastReply = reply;
        Meter.verify(reply.get(key % COLUMNS).value, (long) key + row.version);
        return row.version;
    }

    /** Every row has been put once with version 0, and so many replacements have each added 1. */
    void verify(int size, long replacements) {
        Meter.verify(rows.size(), size);
        Meter.verify(rows.values().stream().mapToLong(Row::version).sum(), replacements);
    }

    static void serve(int requests, IntConsumer request) {
        Meter meter = new Meter();
        for (int number = 0; number < requests; number++) {
            request.accept(number);
            if (number % REQUESTS_IN_A_STEP == 0) {
                meter.step();
            }
        }
        meter.stop();
    }
}
