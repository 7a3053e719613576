package heap;

/** Each request replaces a row in a table of so many megabytes. A second argument is their number. */
public final class ReplacedTable {
    public static void main(String[] args) {
        int size = Table.rowsIn(args[0]);
        int requests = Table.requestsIn(args);
        Table table = new Table(size);
        Table.serve(requests, number -> {
            int key = table.anyKey();
            table.put(key, table.answer(key) + 1);
        });
        table.verify(size, requests);
    }
}
