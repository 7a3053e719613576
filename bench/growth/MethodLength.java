package growth;

/** Verifies methods of so many bytes, and calls them often enough for a JIT to compile them. */
public final class MethodLength {
    public static void main(String[] args) throws Exception {
        Operators.time(10, Integer.parseInt(args[0]) / Operators.STEP_BYTES, 1000);
    }
}
