// Storing null drops the array.
//
// prints with -Xint: freed
// prints with -Xjit:count=0: freed
package frames;

public class ArraySetToNull {
    static final int SIZE = 64 << 20;

    public static void main(String[] args) {
        byte[] array = new byte[SIZE];
        array = null;
        System.gc();
        long used = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        System.out.println(used >= SIZE ? "kept" : "freed");
    }
}
