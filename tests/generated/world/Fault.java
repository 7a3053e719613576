package world;

/** What generated code throws itself. */
final class Fault extends RuntimeException {
    final int code;

    Fault(int code) {
        super(null, null, false, false);
        this.code = code;
    }
}
