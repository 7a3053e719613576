/** Runs a hot method whose name, like that of its class, has a character above U+FFFF. */
public class Starter {
    public static void main(String[] args) {
        Wide\ud835\udc9c.main();
    }
}

class Wide\ud835\udc9c {
    static long work\ud842\udfb7() {
        long x = 1;
        for (int i = 0; i < 60_000_000; i++) {
            x ^= x * 31 + i;
        }
        return x;
    }

    static void main() {
        System.out.println(work\ud842\udfb7() + " asserts " + Wide\ud835\udc9c.class.desiredAssertionStatus());
    }
}
