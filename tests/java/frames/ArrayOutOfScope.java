// The end of a scope emits no bytecode, so the interpreter's slot still holds the array.
// The JIT knows that nothing reads the slot again.
//
// prints with -Xint: kept
// prints with -Xjit:count=0: freed
package frames;

public class ArrayOutOfScope {
    static final int SIZE = 64 << 20;

    public static void main(String[] args) {
        {
            byte[] array = new byte[SIZE];
        }
        System.gc();
        long used = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        System.out.println(used >= SIZE ? "kept" : "freed");
    }
}
