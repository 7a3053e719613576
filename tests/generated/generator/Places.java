package generator;

import static generator.Types.*;
import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Type.*;

import generator.Code.Local;
import generator.Code.Place;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.objectweb.asm.Type;

/** Chooses fields and array elements. Most indices are in bounds, and many only just. */
final class Places {
    private record Field(Type owner, String name, Type type) {}

    private static final List<Field> INSTANCE_FIELDS = Stream.concat(
        fields(NODE, "z Z, c C, s S, i I, i I, k I, v I, j J, f F, next Lworld/Node;, ints [I, any Ljava/lang/Object;"),
        fields(CELL, "i I, i I, i I, b B, d D, next Lworld/Cell;, next Lworld/Cell;")).toList();
    private static final List<Field> STATIC_FIELDS = fields(getObjectType(WORLD),
        "z Z, b B, c C, s S, i I, i I, j J, j J, v J, f F, d D, node Lworld/Node;, cell Lworld/Cell;, op Lworld/Op;,"
        + " any Ljava/lang/Object;, booleans [Z, bytes [B, chars [C, shorts [S, ints [I, longs [J, floats [F,"
        + " doubles [D, nodes [Lworld/Node;, rows [[I").toList();
    private static final Map<Type, String> FINAL_FIELDS = Map.of(
        INT_TYPE, "FINAL_INT", LONG_TYPE, "FINAL_LONG", NODE, "FINAL_NODE", INTS, "FINAL_INTS",
        arrayOf(BYTE_TYPE), "FINAL_BYTES", ANY, "FINAL_NULL");

    private final Code code;

    Places(Code code) {
        this.code = code;
    }

    private static Stream<Field> fields(Type owner, String list) {
        return Stream.of(list.split(", ")).map(text -> text.split(" "))
            .map(words -> new Field(owner, words[0], getType(words[1])));
    }

    private static List<Field> holding(List<Field> fields, Type type) {
        return fields.stream().filter(field -> onStack(field.type()).equals(type)).toList();
    }

    static String staticFieldOf(Type type) {
        return holding(STATIC_FIELDS, type).get(0).name();
    }

    /** Null if there is none of this type. */
    static String finalFieldOf(Type type) {
        return FINAL_FIELDS.get(type);
    }

    Place choose(Type type, int depth) {
        List<Place> used = code.usedPlaces.stream().filter(place -> place.type().equals(type)).toList();
        List<Field> fields = holding(INSTANCE_FIELDS, type);
        List<Type> arrays = ARRAYS.stream().filter(array -> onStack(componentOf(array)).equals(type)).toList();
        Dice dice = code.dice;
        return dice.<Place>choice("place")
            .addIf(!used.isEmpty(), 8, () -> dice.recent(used))
            .add(2, () -> remember(staticField(dice.of(holding(STATIC_FIELDS, type)))))
            .addIf(!fields.isEmpty(), 5, () -> field(dice.of(fields), depth))
            .addIf(!arrays.isEmpty(), 4, () -> element(dice.of(arrays), depth))
            .get();
    }

    Place remember(Place place) {
        code.usedPlaces.add(place);
        return place;
    }

    private Place staticField(Field field) {
        return new Place(onStack(field.type()), 0, () -> {},
            () -> code.getStatic(field.name(), field.type()), () -> code.putStatic(field.name(), field.type()));
    }

    private Place field(Field field, int depth) {
        Type owner = field.owner();
        Local object = code.find(owner);
        if (depth > 0 && code.dice.oneIn(4)) return field(field, () -> code.expressions.emit(owner, depth - 1));
        if (object == null) return remember(field(field, () -> code.getStatic(staticFieldOf(owner), owner)));
        return remember(fieldOf(object, field));
    }

    Place field(Local object, String name) {
        Field field = INSTANCE_FIELDS.stream()
            .filter(each -> each.owner().equals(object.type()) && each.name().equals(name)).findAny().orElseThrow();
        return field(field, () -> code.load(object));
    }

    /** Or, at times, of the object that it links to. */
    private Place fieldOf(Local object, Field field) {
        Place next = field(new Field(object.type(), "next", object.type()), () -> code.load(object));
        return field(field, code.dice.oneIn(5) ? () -> load(next) : () -> code.load(object));
    }

    private Place field(Field field, Runnable object) {
        String owner = field.owner().getInternalName();
        String descriptor = field.type().getDescriptor();
        return new Place(onStack(field.type()), 1, object,
            () -> code.out.visitFieldInsn(GETFIELD, owner, field.name(), descriptor),
            () -> code.out.visitFieldInsn(PUTFIELD, owner, field.name(), descriptor));
    }

    /** Makes later code likely to use some fields of this object. */
    void favourFieldsOf(Local object) {
        List<Field> own = INSTANCE_FIELDS.stream().filter(field -> field.owner().equals(object.type())).toList();
        for (int n = 0; n < 4; n++) remember(fieldOf(object, code.dice.of(own)));
    }

    private Place element(Type array, int depth) {
        if (depth > 0 && code.dice.oneIn(2)) {
            return element(array, () -> code.expressions.emit(array, depth - 1), () -> index(depth - 1));
        }
        Local index = code.find(INT_TYPE);
        int constant = code.dice.below(8);
        if (index == null || code.dice.oneIn(3)) {
            return remember(element(array, array(array), () -> code.push(constant)));
        }
        return remember(element(array, array(array), () -> {
            code.load(index);
            code.push(7);
            code.op(IAND);
        }));
    }

    Place element(Type array, Runnable base, Runnable index) {
        Type component = componentOf(array);
        Runnable address = () -> {
            base.run();
            index.run();
        };
        return new Place(onStack(component), 2, address,
            () -> code.op(component.getOpcode(IALOAD)), () -> code.op(component.getOpcode(IASTORE)));
    }

    /** A way to push an array, which may be run many times. */
    Runnable array(Type type) {
        Local local = code.find(type);
        Local node = code.find(NODE);
        if (local != null && !code.dice.oneIn(4)) return () -> code.load(local);
        if (node != null && type.equals(INTS) && code.dice.oneIn(2)) {
            return () -> load(field(new Field(NODE, "ints", INTS), () -> code.load(node)));
        }
        String name = finalFieldOf(type) != null && code.dice.oneIn(2) ? finalFieldOf(type) : staticFieldOf(type);
        return () -> code.getStatic(name, type);
    }

    private void index(int depth) {
        code.expressions.emit(INT_TYPE, depth);
        code.dice.menu("index")
            .add(24, () -> apply(IAND, code.dice.of(1, 3, 7, 7, 7, 11, 11, 12)))
            .add(4, () -> apply(IUSHR, 29))
            .add(4, () -> {
                apply(IAND, Integer.MAX_VALUE);
                apply(IREM, code.dice.of(8, 11, 12, 12, 13));
            })
            .add(2, () -> {
                apply(IAND, 7);
                apply(code.dice.of(IADD, IOR, IXOR), code.dice.between(-1, 5));
            })
            .add(1, () -> apply(IREM, 12))
            .add(1, () -> {})
            .run();
    }

    private void apply(int opcode, int constant) {
        code.push(constant);
        code.op(opcode);
    }

    void load(Place place) {
        place.address().run();
        place.load().run();
    }

    void store(Place place, Runnable value) {
        place.address().run();
        value.run();
        place.store().run();
    }
}
