package world;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import runner.Inputs;
import runner.Subject;

/**
 * The state that generated methods share. Each program has its own copy of this package, so its classes start
 * unresolved and without profiles. Every round gets new objects, few enough that references often alias.
 */
public abstract class World implements Subject {
    public static final int SUBCLASSES = 4;
    public static final int VARIANTS = 4;

    static final int FINAL_INT = Integer.parseInt("12");
    static final long FINAL_LONG = Long.parseLong("-5000000000");
    static final Node FINAL_NODE = new Node(3, null);
    static final int[] FINAL_INTS = new int[Inputs.USUAL_LENGTH];
    static final byte[] FINAL_BYTES = new byte[256];
    static final Object FINAL_NULL = null;

    static int round;
    static long trace;

    static boolean z;
    static byte b;
    static char c;
    static short s;
    static int i;
    static long j;
    static volatile long v;
    static float f;
    static double d;
    static Node node;
    static Cell cell;
    static Object any;
    static Op op;
    static boolean[] booleans;
    static byte[] bytes;
    static char[] chars;
    static short[] shorts;
    static int[] ints;
    static long[] longs;
    static float[] floats;
    static double[] doubles;
    static Node[] nodes;
    static int[][] rows;

    private static int variant;
    private static int[] otherInts;
    private static final List<Node> pool = new ArrayList<>();
    private static final List<Object> arrays = new ArrayList<>();

    @Override
    public void startRound(int number, Inputs inputs) {
        round = number;
        variant = inputs.isTame() ? 0 : number % VARIANTS;
        LongArrays.startRound(inputs);
        pool.clear();
        arrays.clear();
        booleans = array(inputs, boolean.class);
        bytes = array(inputs, byte.class);
        chars = array(inputs, char.class);
        shorts = array(inputs, short.class);
        ints = array(inputs, int.class);
        longs = array(inputs, long.class);
        floats = array(inputs, float.class);
        doubles = array(inputs, double.class);
        otherInts = array(inputs, int.class);

        pool.add(FINAL_NODE);
        for (int n = 0; n < 3; n++) {
            int kinds = inputs.isTame() ? 1 + number / 24 : SUBCLASSES + 1;
            pool.add(create(inputs.below(kinds), inputs.nextInt()));
        }
        nodes = new Node[Inputs.USUAL_LENGTH];
        rows = new int[Inputs.USUAL_LENGTH][];
        for (int n = 0; n < nodes.length; n++) {
            nodes[n] = nextNode(inputs);
            rows[n] = n % 3 == 0 ? otherInts : ints;
        }
        for (Node each : pool) {
            each.next = nextNode(inputs);
            each.any = each.next;
            each.ints = rows[inputs.below(rows.length)];
        }
        cell = new Cell(inputs.nextInt(), new Cell(inputs.nextInt(), null));
        cell.next.next = cell;
        any = op = node = nextNode(inputs);
    }

    @SuppressWarnings("unchecked")
    private static <T> T array(Inputs inputs, Class<?> component) {
        arrays.add(inputs.nextArray(component, Inputs.USUAL_LENGTH));
        return (T) arrays.get(arrays.size() - 1);
    }

    /** The first in the tame rounds, and later each in turn. With no branch, no profile makes it a constant. */
    static long variant(long tame, long second, long third, long fourth) {
        return new long[] {tame, second, third, fourth}[variant];
    }

    /** By name, so that the verifier does not load a subclass before its time. */
    static Node create(int kind, int value) {
        if (kind == 0) return new Node(value, node);
        try {
            Class<?> subclass = Class.forName("world.Sub" + (kind - 1));
            return (Node) subclass.getDeclaredConstructors()[0].newInstance(value, node);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static Node nextNode(Inputs inputs) {
        return inputs.wantsNull() ? null : pool.get(inputs.isTame() ? 1 + inputs.below(3) : inputs.below(4));
    }

    static int[] nextInts(Inputs inputs) {
        return inputs.wantsNull() ? null : inputs.below(2) == 0 ? ints : otherInts;
    }

    static int hash(Object object) {
        if (object instanceof Node node) return node.i * 31 + node.k + object.getClass().getName().hashCode();
        if (object instanceof Cell cell) return cell.digest();
        if (object instanceof Fault fault) return fault.code;
        if (object instanceof Throwable) return object.getClass().getName().hashCode();
        if (object instanceof Integer number) return number;
        if (object instanceof Object[] array) return array.length;
        return object == null ? 0 : object instanceof Op ? 1 : Arrays.deepHashCode(new Object[] {object});
    }

    @Override
    public long digest() {
        long sum = Arrays.deepHashCode(new Object[] {
            trace, z, b, c, s, i, j, v, f, d, hash(node), hash(cell), hash(any), rows, FINAL_INTS,
            FINAL_BYTES, arrays.toArray(), LongArrays.digest()});
        for (Node each : pool) sum = sum * 31 + each.digest() + hash(each.next) + hash(each.any);
        for (Node each : nodes == null ? new Node[0] : nodes) sum = sum * 31 + hash(each);
        return sum;
    }
}
