package growth;

/** Defines, verifies, instantiates and briefly runs so many classes, all in one loader. */
public final class LoadedClasses {
    public static void main(String[] args) throws Exception {
        Operators.time(Integer.parseInt(args[0]), 10, 10);
    }
}
