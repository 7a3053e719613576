package generator;

import static generator.Types.*;
import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Type.*;

import generator.Code.Local;
import generator.Code.Place;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;

/** Emits a loop of branches whose sides are short enough to be run both. They share a few places and locals. */
final class Choices {
    private final Code code;
    private final Dice dice;
    private final Type type;
    private List<Place> places;
    private List<Local> values;
    private List<Local> keys;
    private Local cursor;

    Choices(Code code) {
        this.code = code;
        dice = code.dice;
        type = dice.oneIn(4) ? dice.of(List.of(NODE, CELL, ANY)) : number(dice);
    }

    void emit() {
        code.scope(() -> {
            code.push(dice.below(3));
            cursor = code.declare(INT_TYPE, true);
            values = locals(type);
            keys = locals(dice.oneIn(3) ? number(dice) : INT_TYPE);
            places = Stream.generate(this::place).limit(dice.between(1, 3)).toList();
            code.loops.times(dice.between(2, 6), counter -> {
                for (Local key : keys) scramble(key, counter);
                for (int count = dice.between(1, 2); count > 0; count--) choice(1);
            });
            values.forEach(code.statements::trace);
            code.statements.trace(cursor);
        });
    }

    private List<Local> locals(Type kind) {
        return Stream.generate(() -> {
            code.expressions.emit(kind, dice.below(2));
            return code.declare(kind, true);
        }).limit(2).toList();
    }

    /** An element at the cursor may be out of bounds on the way that does not use it. */
    private Place place() {
        List<Type> arrays = ARRAYS.stream().filter(array -> onStack(componentOf(array)).equals(type)).toList();
        if (arrays.isEmpty() || dice.oneIn(2)) return code.places.choose(type, 0);
        Type array = dice.of(arrays);
        return code.places.element(array, code.places.array(array), () -> code.load(cursor));
    }

    /** Few values, so that two keys are often equal. */
    private void scramble(Local key, Local counter) {
        code.load(key);
        code.convert(key.type(), INT_TYPE);
        code.load(counter);
        code.getStatic("round", INT_TYPE);
        code.op(IADD, IADD);
        code.push(dice.between(1 << 29, 1 << 30));
        code.op(IMUL);
        code.push(dice.between(28, 30));
        code.op(ISHR);
        code.convert(INT_TYPE, key.type());
        code.store(key);
    }

    private void choice(int depth) {
        Runnable side = () -> side(depth);
        Consumer<Label> test = target -> test(target, 2);
        dice.menu("choice")
            .add(3, () -> code.either(test, side, () -> {}))
            .add(3, () -> code.either(test, side, side))
            .add(2, () -> code.either(this::compareKeys, side, () -> code.either(this::compareKeys, side, side)))
            .add(2, this::smallSwitch)
            .add(1, () -> {
                Place place = dice.of(places);
                Runnable store = () -> code.places.store(place, this::value);
                code.either(test, store, store);
            })
            .run();
    }

    /** Its cases set a local to a constant or add one, and some keys first come in a late round. */
    private void smallSwitch() {
        Local result = isIntegral(type) && dice.oneIn(2) ? dice.of(values) : cursor;
        List<Label> cases = Stream.generate(Label::new).limit(dice.between(2, 5)).toList();
        int[] matched = IntStream.range(-2, 4).filter(key -> !dice.oneIn(3)).toArray();
        Label end = new Label();
        boolean adds = dice.oneIn(2);
        code.load(keys.get(0));
        code.convert(keys.get(0).type(), INT_TYPE);
        code.pushVariants(INT_TYPE, 3, -1, 3, -1);
        code.op(IAND);
        code.out.visitLookupSwitchInsn(dice.oneIn(3) ? end : cases.get(0), matched,
            Arrays.stream(matched).mapToObj(key -> dice.of(cases)).toArray(Label[]::new));
        for (Label label : cases) {
            code.bind(label);
            code.push(result.type(), dice.between(-1, 3));
            if (adds) {
                code.load(result);
                code.op(result.type().getOpcode(IADD));
            }
            code.store(result);
            if (!dice.oneIn(8)) code.jump(GOTO, end);
        }
        code.bind(end);
    }

    private void side(int depth) {
        for (int count = dice.between(1, 3); count > 0; count--) {
            dice.menu("side")
                .add(4, () -> code.places.store(dice.of(places), this::value))
                .add(3, () -> {
                    value();
                    code.store(dice.of(values));
                })
                .add(2, () -> {
                    code.load(cursor);
                    code.op(dice.of(ICONST_1, ICONST_1, ICONST_2, ICONST_M1), IADD);
                    code.store(cursor);
                })
                .addIf(depth > 0, 1, () -> choice(depth - 1))
                .run();
        }
    }

    private void value() {
        dice.menu("value")
            .add(3, () -> code.load(dice.of(values)))
            .add(3, () -> code.places.load(dice.of(places)))
            .add(1, () -> code.expressions.emit(type, 0))
            .addIf(!isReference(type), 2, () -> {
                code.places.load(dice.of(places));
                code.load(dice.of(values));
                code.op(type.getOpcode(dice.of(IADD, IADD, ISUB, IMUL, IDIV)));
            })
            .run();
    }

    private void test(Label target, int depth) {
        dice.menu("test")
            .add(5, () -> compareKeys(target))
            .add(3, () -> {
                value();
                if (isReference(type)) {
                    code.jump(dice.of(IFNULL, IFNONNULL), target);
                } else {
                    value();
                    code.conditions.compare(type, target);
                }
            })
            .add(1, () -> {
                code.load(cursor);
                code.push(dice.between(0, 8));
                code.conditions.compare(INT_TYPE, target);
            })
            .add(1, () -> code.conditions.jump(target, 0))
            .addIf(depth > 0, 3, () -> {
                Label otherwise = new Label();
                test(dice.oneIn(2) ? target : otherwise, depth - 1);
                test(target, depth - 1);
                code.bind(otherwise);
            })
            .run();
    }

    private void compareKeys(Label target) {
        int first = dice.below(2);
        Type kind = keys.get(0).type();
        code.load(keys.get(first));
        code.load(keys.get(1 - first));
        if (List.of(INT_TYPE, LONG_TYPE).contains(kind) && dice.oneIn(3)) {
            String box = kind.equals(INT_TYPE) ? "java/lang/Integer" : "java/lang/Long";
            code.invokeStatic(box, "compare", getMethodDescriptor(INT_TYPE, kind, kind));
            code.jump(dice.between(IFEQ, IFLE), target);
        } else {
            code.conditions.compare(kind, target);
        }
    }
}
