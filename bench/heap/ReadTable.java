package heap;

/** Requests make garbage, and only read a table of so many megabytes. A second argument is their number. */
public final class ReadTable {
    public static void main(String[] args) {
        int size = Table.rowsIn(args[0]);
        Table table = new Table(size);
        Table.serve(Table.requestsIn(args), number -> table.answer(table.anyKey()));
        table.verify(size, 0);
    }
}
