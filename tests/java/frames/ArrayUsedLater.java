// A later use keeps the array in both tiers.
//
// prints with -Xint: kept
// prints with -Xint: 42
// prints with -Xjit:count=0: kept
// prints with -Xjit:count=0: 42
package frames;

public class ArrayUsedLater {
    static final int SIZE = 64 << 20;

    public static void main(String[] args) {
        byte[] array = new byte[SIZE];
        array[SIZE - 1] = 42;
        System.gc();
        long used = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        System.out.println(used >= SIZE ? "kept" : "freed");
        System.out.println(array[SIZE - 1]);
    }
}
