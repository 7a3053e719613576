package heap;

/** Each request adds a row, until the table has so many megabytes. */
public final class GrowingTable {
    public static void main(String[] args) {
        int size = Table.rowsIn(args[0]);
        Table table = new Table(0);
        Table.serve(size, key -> {
            table.put(key, 0);
            table.answer(key);
        });
        table.verify(size, 0);
    }
}
