// javac gives the next variable the slot of one whose scope has ended, and that store drops the array.
//
// prints with -Xint: freed
// prints with -Xjit:count=0: freed
package frames;

public class ArraySlotReused {
    static final int SIZE = 64 << 20;

    public static void main(String[] args) {
        {
            byte[] array = new byte[SIZE];
        }
        int takesTheSlot = 0;
        System.gc();
        long used = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        System.out.println(used >= SIZE ? "kept" : "freed");
    }
}
