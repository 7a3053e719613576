package generator;

import static org.objectweb.asm.Type.*;

import java.util.List;
import org.objectweb.asm.Type;

/** The types that generated code works with. */
final class Types {
    static final String WORLD = "world/World";
    static final String HELPERS = "world/Helpers";
    static final String PROGRAM = "world/Program";
    static final String SUBCLASS_PREFIX = "world/Sub";

    static final Type NODE = getObjectType("world/Node");
    static final Type CELL = getObjectType("world/Cell");
    static final Type OP = getObjectType("world/Op");
    static final Type ANY = getType(Object.class);
    static final Type INTS = arrayOf(INT_TYPE);
    static final Type NODES = arrayOf(NODE);

    /** In the order of their opcodes. */
    static final List<Type> NUMBERS = List.of(INT_TYPE, LONG_TYPE, FLOAT_TYPE, DOUBLE_TYPE);
    static final List<Type> SMALL = List.of(BOOLEAN_TYPE, BYTE_TYPE, CHAR_TYPE, SHORT_TYPE);
    static final List<Type> ARRAYS = List.of(
        INTS, INTS, INTS, arrayOf(BOOLEAN_TYPE), arrayOf(BYTE_TYPE), arrayOf(CHAR_TYPE), arrayOf(SHORT_TYPE),
        arrayOf(LONG_TYPE), arrayOf(FLOAT_TYPE), arrayOf(DOUBLE_TYPE), NODES, arrayOf(INTS));
    static final List<Type> NUMBER_ARRAYS = ARRAYS.stream().filter(array -> !isReference(componentOf(array))).toList();

    static Type arrayOf(Type component) {
        return getType("[" + component.getDescriptor());
    }

    static Type componentOf(Type array) {
        return getType(array.getDescriptor().substring(1));
    }

    static boolean isArray(Type type) {
        return type.getSort() == ARRAY;
    }

    static boolean isReference(Type type) {
        return type.getSort() >= ARRAY;
    }

    static boolean isIntegral(Type type) {
        return type.equals(INT_TYPE) || type.equals(LONG_TYPE);
    }

    static Type onStack(Type type) {
        return SMALL.contains(type) ? INT_TYPE : type;
    }

    static Type number(Dice dice) {
        return dice.oneIn(2) ? INT_TYPE : dice.of(NUMBERS);
    }

    static Type reference(Dice dice) {
        return dice.oneIn(3) ? dice.of(ARRAYS) : dice.of(List.of(NODE, NODE, NODE, CELL, CELL, CELL, OP, ANY));
    }

    static Type any(Dice dice) {
        return dice.oneIn(3) ? reference(dice) : number(dice);
    }

    /** For a parameter or a result. */
    static Type declared(Dice dice) {
        return dice.oneIn(6) ? dice.of(SMALL) : any(dice);
    }
}
