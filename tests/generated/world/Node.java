package world;

/** The root of each program's hierarchy. Its subclasses are generated, and override what they like. */
class Node implements Op {
    boolean z;
    char c;
    short s;
    int i;
    int k;
    volatile int v;
    long j;
    float f;
    Node next;
    Object any;
    int[] ints;

    Node(int i, Node next) {
        this.i = i;
        this.next = next;
        ints = World.ints;
    }

    @Override
    public int apply(int x) {
        return x + i;
    }

    long weigh(long x, double y) {
        return j += x ^ (long) y;
    }

    Node pick(Node other, int x) {
        return (x & 1) == 0 ? this : other;
    }

    long digest() {
        return java.util.Arrays.hashCode(new long[] {z ? 1 : 0, c, s, i, k, v, j, Float.floatToIntBits(f)});
    }
}
