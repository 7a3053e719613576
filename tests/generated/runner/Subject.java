package runner;

/** A generated program, as the runner sees it. */
public interface Subject {
    int methodCount();

    void startRound(int number, Inputs inputs);

    /** Calls one of its static methods with arguments from {@code inputs}, and gives a digest of the result. */
    long call(int method, Inputs inputs);

    /** Of the state that its methods share. */
    long digest();
}
