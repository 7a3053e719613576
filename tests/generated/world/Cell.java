package world;

/** Small enough for compiled code to keep several in registers, one inside another. */
final class Cell {
    int i;
    byte b;
    double d;
    Cell next;

    Cell(int i, Cell next) {
        this.i = i;
        this.next = next;
    }

    int digest() {
        return (i * 31 + b) * 31 + Double.hashCode(d) + (next == null ? 0 : next == this ? 1 : next.i + 2);
    }
}
