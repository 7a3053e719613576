// A slot that holds the array keeps it in the interpreter. The JIT knows that nothing reads the slot again.
//
// prints with -Xint: kept
// prints with -Xjit:count=0: freed
package frames;

public class ArrayInScope {
    static final int SIZE = 64 << 20;

    public static void main(String[] args) {
        byte[] array = new byte[SIZE];
        System.gc();
        long used = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        System.out.println(used >= SIZE ? "kept" : "freed");
    }
}
