// flags: -Xmx48m
package memory;

import java.util.Arrays;
import support.Check;

/** Objects that only a local, an operand, a static or an exception holds outlive the collections around them. */
public class LiveObjectsSurvive {
    record Link(long value, Link next) {}

    static class Carrier extends RuntimeException {
        final Link payload;

        Carrier(Link payload) {
            this.payload = payload;
        }
    }

    static Link inStatic = chain(50);
    static Object garbage;

    static Link chain(int length) {
        Link head = null;
        for (int i = 1; i <= length; i++) {
            head = new Link(i * 31L + length, head);
        }
        return head;
    }

    static long sum(Link link) {
        long sum = 0;
        for (; link != null; link = link.next()) {
            sum = sum * 3 + link.value();
        }
        return sum;
    }

    /** Overwrites any cell of these sizes that was freed by mistake. */
    static int churn(int round) {
        if (round % 250 == 249) {
            System.gc();
        }
        long[] dirty = new long[round % 16 == 0 ? 100_000 : 3];
        Arrays.fill(dirty, 0, 3, -1);
        garbage = new Object[] {chain(20), dirty};
        return 0;
    }

    static long pick(Link a, int zero, long[] b, Link c) {
        return sum(a) + b[2] + sum(c) + zero;
    }

    static long everywhere(int round) {
        Link a = chain(1), b = chain(2), c = chain(3), d = chain(4), e = chain(5), f = chain(6), g = chain(7);
        long total = pick(chain(8), churn(round), new long[] {1, 2, round}, new Link(churn(round), chain(9)));
        try {
            try {
                throw new Carrier(chain(10));
            } finally {
                churn(round);
            }
        } catch (Carrier carrier) {
            total += sum(carrier.payload);
        }
        return total + sum(a) + sum(b) + sum(c) + sum(d) + sum(e) + sum(f) + sum(g) + sum(inStatic);
    }

    public static void main(String[] args) {
        Check.range("held everywhere", Check.ROUNDS, LiveObjectsSurvive::everywhere);
        Link longList = chain(300_000);
        System.gc();
        Check.print("long list", sum(longList));
    }
}
