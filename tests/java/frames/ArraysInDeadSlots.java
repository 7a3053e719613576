// The places where the interpreter could leave a stale copy of a reference. None may keep the array.
//
// prints with -Xint: first half of a long: freed
// prints with -Xint: second half of a long: freed
// prints with -Xint: second half of an argument: freed
// prints with -Xint: popped operand: freed
// prints with -Xint: local of an earlier call: freed
// prints with -Xint: lock of an earlier call: freed
// prints with -Xint: result that was dropped: freed
package frames;

public class ArraysInDeadSlots {
    static final int SIZE = 64 << 20;

    static void report(String place) {
        System.gc();
        long used = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        System.out.println(place.concat(used >= SIZE ? ": kept" : ": freed"));
    }

    static byte[] pass(int a, int b, int c, int d, int e, int f, int g, byte[] array) {
        return array;
    }

    static void firstHalf() {
        {
            byte[] array = new byte[SIZE];
        }
        long wide = System.nanoTime();
        report("first half of a long");
    }

    static void secondHalf() {
        {
            int first = 0;
            byte[] array = new byte[SIZE];
        }
        double wide = Math.random() * 2;
        report("second half of a long");
    }

    static void takesWide(long a, long b, long c, long d) {
        report("second half of an argument");
    }

    static void secondHalfOfArgument(long wide) {
        pass(0, 0, 0, 0, 0, 0, 0, new byte[SIZE]);
        takesWide(wide, wide, wide, wide);
    }

    static void poppedOperand() {
        pass(0, 0, 0, 0, 0, 0, 0, new byte[SIZE]);
        report("popped operand");
    }

    static void holdsLocal() {
        long a = 0, b = 0, c = 0;
        byte[] array = new byte[SIZE];
    }

    static void hasUnassignedLocals() {
        report("local of an earlier call");
        long a = 0, b = 0, c = 0, d = 0;
    }

    static void locks() {
        synchronized (new byte[SIZE]) {
            Thread.onSpinWait();
        }
    }

    static byte[] allocate() {
        return new byte[SIZE];
    }

    public static void main(String[] args) {
        firstHalf();
        secondHalf();
        secondHalfOfArgument(1);
        poppedOperand();
        holdsLocal();
        hasUnassignedLocals();
        locks();
        report("lock of an earlier call");
        allocate();
        report("result that was dropped");
    }
}
