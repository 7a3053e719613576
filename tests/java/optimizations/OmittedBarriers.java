// flags: -Xmx32m -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,*OmittedBarriers::make
package optimizations;

import support.Check;
import support.Garbage;

/** A store into a new object needs its write barrier after all, once a call may have made that object old. */
public class OmittedBarriers {
    static final class Holder {
        int[] content;
    }

    static Holder latest;

    static int[] make(int round) {
        if (round % 500 == 499) Garbage.throughTwoCollections();
        return new int[] {round};
    }

    static void fill(int round) {
        Holder holder = latest = new Holder();
        holder.content = make(round);
    }

    static long survivor(int round) {
        if (round % 500 == 499) Garbage.throughTwoCollections();
        return latest.content[0];
    }

    public static void main(String[] args) throws Throwable {
        Check.range("stored after a call", Check.ROUNDS, round -> {
            fill(round);
            return survivor(round);
        });
    }
}
