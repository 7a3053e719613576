package support;

/** The JVM's four computational types: how the assembler spells them, and their edge values. */
public enum Primitive {
    INT("i", "I", "int", Edges.INTS.length),
    LONG("l", "J", "long", Edges.LONGS.length),
    FLOAT("f", "F", "float", Edges.FLOATS.length),
    DOUBLE("d", "D", "double", Edges.DOUBLES.length);

    /** The first letter of its opcodes. */
    public final String prefix;
    public final String descriptor;
    public final String keyword;
    public final int edgeCount;

    Primitive(String prefix, String descriptor, String keyword, int edgeCount) {
        this.prefix = prefix;
        this.descriptor = descriptor;
        this.keyword = keyword;
        this.edgeCount = edgeCount;
    }

    public int slots() {
        return this == LONG || this == DOUBLE ? 2 : 1;
    }

    public String load(int slot) {
        return prefix + "load " + slot + ",";
    }

    public String store(int slot) {
        return prefix + "store " + slot + ",";
    }

    /** Pushes an edge value as a constant. */
    public String pushEdge(int index) {
        String value = switch (this) {
            case INT -> Integer.toString(Edges.INTS[index]);
            case LONG -> Long.toString(Edges.LONGS[index]);
            case FLOAT -> Float.toString(Edges.FLOATS[index]);
            case DOUBLE -> Double.toString(Edges.DOUBLES[index]);
        };
        return "ldc " + keyword + " " + value + ",";
    }

    /** Replaces an index on the stack with that edge value, read from its array. */
    String readEdge() {
        return "getstatic support/Edges " + name() + "S [" + descriptor + ", swap, " + prefix + "aload,";
    }

    /** Replaces a value on the stack with a long that identifies it; all NaNs count as one. */
    public String toBits() {
        return switch (this) {
            case INT -> "i2l,";
            case LONG -> "";
            case FLOAT -> "invokestatic java/lang/Float floatToIntBits (F)I, i2l,";
            case DOUBLE -> "invokestatic java/lang/Double doubleToLongBits (D)J,";
        };
    }
}
