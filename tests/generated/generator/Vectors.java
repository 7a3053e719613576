package generator;

import static generator.Types.*;
import static jdk.internal.org.objectweb.asm.Opcodes.*;
import static jdk.internal.org.objectweb.asm.Type.*;

import generator.Code.Local;
import generator.Code.Place;
import generator.Loops.Layout;
import java.util.List;
import java.util.stream.Stream;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.Type;
import runner.Inputs;
import world.World;

/**
 * Emits one loop of a kind that can be unrolled or vectorised: a map, a reduction or a search over arrays that are
 * longer than any vector. The arrays may be one and the same, read and written a few elements apart.
 */
final class Vectors {
    /** It is charged less than it takes, or few methods could afford one. */
    static final int COST = 300;

    private static final int MARGIN = 9;

    private final Code code;
    private final Dice dice;
    private final Type arrayType;
    private final Type type;
    private final int margin;
    private Local index;
    private Local invariant;
    private List<Place> elements;

    Vectors(Code code) {
        this.code = code;
        dice = code.dice;
        arrayType = dice.of(NUMBER_ARRAYS);
        type = dice.oneIn(8) ? number(dice) : onStack(componentOf(arrayType));
        margin = dice.of(0, 0, 1, MARGIN);
    }

    void emit() {
        code.cost += COST * code.context.repeats();
        List<Local> arrays = Stream.of(arrayType, arrayType, dice.oneIn(4) ? dice.of(NUMBER_ARRAYS) : arrayType)
            .map(this::declareArray).toList();
        elements = arrays.stream().map(this::element).toList();
        code.expressions.emit(type, 1);
        invariant = code.declare(type, true);
        code.expressions.emit(type, 0);
        Local result = code.declare(type, true);
        Runnable end = end(arrays.get(0));
        int step = dice.of(1, 1, 1, 1, 1, 1, -1, -1, 2, 4);
        Runnable start = () -> code.push(margin);
        (step > 0 ? start : end).run();
        if (step < 0) code.op(ICONST_1, ISUB);
        else if (dice.oneIn(3)) misalign();
        index = code.declare(INT_TYPE, true);

        Runnable compare = () -> {
            code.load(index);
            (step > 0 ? end : start).run();
        };
        code.statements.sometimesEnclosed(() -> code.loops.repeat(
            Layout.any(dice), compare, step > 0 ? IF_ICMPLT : IF_ICMPGE, () -> {
                for (int count = dice.of(1, 1, 1, 2, 3); count > 0; count--) statement(result);
            }, () -> code.increment(index, step)));
        code.statements.trace(result);
        code.statements.trace(index);
    }

    private Local declareArray(Type declared) {
        code.out.visitLdcInsn(declared);
        code.push(dice.below(World.LONG_ARRAYS));
        code.invokeStatic(WORLD, "longArray", "(Ljava/lang/Class;I)Ljava/lang/Object;");
        code.out.visitTypeInsn(CHECKCAST, declared.getInternalName());
        Local array = code.declare(declared, true);
        code.locals.remove(array); // other loops count on short arrays
        return array;
    }

    private void misalign() {
        code.pushVariants(INT_TYPE, dice.below(4), dice.below(Inputs.LONG_LENGTH), 1, -1);
        code.op(IADD);
    }

    private Runnable end(Local array) {
        int tame = Inputs.LONG_LENGTH - margin - dice.below(8);
        if (dice.oneIn(6)) return () -> code.push(tame);
        if (dice.oneIn(2)) {
            return () -> {
                code.load(array);
                code.op(ARRAYLENGTH);
                code.push(margin);
                code.op(ISUB);
            };
        }
        int nearAVector = margin + dice.of(0, 1, 4, 8, 16, 32, 64) + dice.between(-1, 1);
        code.pushVariants(INT_TYPE, tame, nearAVector, dice.below(tame), dice.of(Inputs.LONG_LENGTH + 1, -1, tame));
        Local limit = code.declare(INT_TYPE, true);
        return () -> code.load(limit);
    }

    private Place element(Local array) {
        int distance = dice.oneIn(2) ? 0 : dice.between(-margin, margin);
        Local variable = margin > 0 && dice.oneIn(3) ? declareDistance(distance) : null;
        Place place = code.places.element(array.type(), () -> code.load(array), () -> {
            code.load(index);
            if (variable != null) code.load(variable);
            else if (distance != 0) code.push(distance);
            if (variable != null || distance != 0) code.op(IADD);
        });
        return new Place(type, place.slots(), place.address(), () -> {
            place.load().run();
            code.convert(place.type(), type);
        }, () -> {
            code.convert(type, place.type());
            place.store().run();
        });
    }

    private Local declareDistance(int tame) {
        code.pushVariants(INT_TYPE, tame, -1, 1, dice.between(-margin, margin));
        return code.declare(INT_TYPE, true);
    }

    private void statement(Local result) {
        Label skip = new Label();
        code.startLine();
        if (dice.oneIn(6)) test(skip);
        dice.menu("vector statement")
            .add(8, () -> {
                Place target = dice.of(elements);
                target.address().run();
                lane(dice.between(0, 2));
                target.store().run();
            })
            .add(5, () -> {
                code.load(result);
                if (dice.oneIn(6)) {
                    code.load(invariant);
                    code.op(type.getOpcode(IMUL));
                }
                lane(dice.between(0, 1));
                if (dice.oneIn(2)) code.op(type.getOpcode(IADD));
                else operate();
                code.store(result);
            })
            .add(1, () -> test(code.loops.exit()))
            .run();
        code.bind(skip);
    }

    private void test(Label target) {
        code.places.load(dice.of(elements));
        lane(0);
        code.conditions.compare(type, target);
    }

    private void operate() {
        if (dice.oneIn(4)) code.invokeMath(dice.oneIn(2) ? "min" : "max", type, type);
        else code.expressions.combine(type);
    }

    /** Pushes a value that depends on this iteration's elements alone. */
    private void lane(int depth) {
        boolean nests = depth > 0;
        dice.menu("lane")
            .add(nests ? 1 : 12, () -> code.places.load(dice.of(elements)))
            .addIf(!nests, 2, () -> code.load(invariant))
            .addIf(!nests, 2, () -> code.expressions.constant(type))
            .addIf(!nests, 1, () -> {
                code.load(index);
                code.convert(INT_TYPE, type);
            })
            .addIf(nests, 10, () -> {
                lane(depth - 1);
                lane(depth - 1);
                operate();
            })
            .addIf(nests && isIntegral(type), 4, () -> {
                lane(depth - 1);
                code.push(type, dice.of(0xff, 0xffff, -1, -1));
                code.op(type.getOpcode(IAND));
                code.push(dice.of(0, 1, 3, 7, 8, 15, 16, 31, 32, 63, 65));
                code.op(type.getOpcode(dice.of(ISHL, ISHR, IUSHR)));
            })
            .addIf(nests, 2, () -> {
                lane(depth - 1);
                if (dice.oneIn(3)) code.op(type.getOpcode(INEG));
                else code.invokeMath(type.equals(DOUBLE_TYPE) && dice.oneIn(2) ? "sqrt" : "abs", type);
            })
            .addIf(nests, 2, () -> code.either(this::test, () -> lane(depth - 1), () -> lane(depth - 1)))
            .run();
    }
}
