package generator;

import static generator.Types.*;
import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Type.*;

import generator.Code.Context;
import generator.Code.Local;
import generator.Code.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;

/** Emits loops. Each has a counter that only it assigns, so it ends soon whatever its body does. */
final class Loops {
    private static final int USUAL_ITERATIONS = 8;

    /** With the test at the top as javac has it, entered by a jump to the bottom as ecj has it, or do-while. */
    enum Layout {
        TEST_AT_TOP, TEST_AT_BOTTOM, DO_WHILE;

        static Layout any(Dice dice) {
            return !dice.oneIn(3) ? TEST_AT_TOP : dice.oneIn(2) ? TEST_AT_BOTTOM : DO_WHILE;
        }
    }

    private final Code code;

    Loops(Code code) {
        this.code = code;
    }

    void emit(int nesting) {
        code.scope(() -> code.dice.menu("loop")
            .add(8, () -> overArray(nesting))
            .add(5, () -> upToLimit(nesting))
            .add(2, () -> down(nesting))
            .add(1, () -> longCounter(nesting))
            .add(2, () -> maze(nesting))
            .add(12, () -> new Strides(code, null).emit(nesting))
            .add(2, () -> times(code.dice.between(0, 4), index -> {
                code.places.remember(elementAt(index));
                code.statements.block(nesting);
            }))
            .addIf(code.affords(Vectors.COST), 8, () -> new Vectors(code).emit())
            .run());
    }

    /** A loop that can be unrolled whole. The body is given the counter. */
    void times(int count, Consumer<Local> body) {
        upTo(() -> code.push(count), body);
    }

    /** Its count is a constant, or is at times 0 or 1. */
    void fewTimes(Runnable body) {
        if (code.dice.oneIn(3)) {
            times(code.dice.between(1, 4), index -> body.run());
            return;
        }
        code.scope(() -> {
            code.pushVariants(INT_TYPE, code.dice.between(2, 5), 0, 1, USUAL_ITERATIONS);
            Local count = code.declare(INT_TYPE, true);
            upTo(() -> code.load(count), index -> body.run());
        });
    }

    private void upTo(Runnable limit, Consumer<Local> body) {
        code.scope(() -> {
            Local index = counter(0);
            Runnable compare = () -> {
                code.load(index);
                limit.run();
            };
            repeat(Layout.any(code.dice), compare, IF_ICMPLT, () -> body.accept(index), () -> code.increment(index, 1));
        });
    }

    /** Where a break goes, from directly within the body of a loop. */
    Label exit() {
        List<Label> targets = code.context.jumpTargets();
        return targets.get(targets.size() - 1);
    }

    Local counter(int first) {
        code.push(first);
        return code.declare(INT_TYPE, true);
    }

    /** The body may read another array, read next to the counter, or replace the array with a shorter one. */
    private void overArray(int nesting) {
        Dice dice = code.dice;
        Type type = dice.of(ARRAYS);
        Runnable indexed = code.places.array(type);
        boolean mayBeLong = type.equals(arrayOf(BYTE_TYPE)) && !code.affords(3000);
        Runnable array = mayBeLong || dice.oneIn(3) ? code.places.array(INTS) : indexed;
        Runnable length = () -> {
            array.run();
            code.op(ARRAYLENGTH);
        };
        Runnable limit = length;
        if (dice.oneIn(3)) {
            length.run();
            Local saved = code.declare(INT_TYPE, true);
            limit = () -> code.load(saved);
        }
        Local index = counter(dice.oneIn(12) ? -1 : dice.of(0, 0, 0, 1, 2));
        Place element = code.places.element(type, indexed, near(index, 8));
        counted(nesting, index, element, limit, dice.oneIn(12) ? IF_ICMPLE : IF_ICMPLT, dice.of(1, 1, 1, 1, 2));
    }

    private void upToLimit(int nesting) {
        Dice dice = code.dice;
        if (dice.oneIn(8)) {
            counted(nesting, counter(Integer.MAX_VALUE - 6), null, () -> code.push(Integer.MAX_VALUE), IF_ICMPLT, 1);
            return;
        }
        int constant = dice.between(0, 12);
        Runnable limit = () -> code.push(constant);
        if (dice.oneIn(2)) {
            code.expressions.emit(INT_TYPE, 1);
            code.push(13);
            code.op(IREM);
            Local variable = code.declare(INT_TYPE, true);
            limit = () -> code.load(variable);
        }
        Local index = counter(dice.oneIn(12) ? -2 : dice.of(0, 0, 1));
        int goesOn = dice.of(IF_ICMPLT, IF_ICMPLT, IF_ICMPLE);
        counted(nesting, index, elementAt(index), limit, goesOn, dice.of(1, 1, 1, 3));
    }

    private void down(int nesting) {
        Local index = counter(code.dice.between(1, 11));
        int goesOn = code.dice.of(IF_ICMPGE, IF_ICMPGT);
        counted(nesting, index, elementAt(index), () -> code.push(0), goesOn, code.dice.of(-1, -1, -2));
    }

    /** A way to push the counter, or once in so many a sum of it and a small constant or variable. */
    private Runnable near(Local index, int rarity) {
        Dice dice = code.dice;
        int constant = dice.oneIn(rarity) ? dice.of(-1, 1, 2) : 0;
        int operation = dice.of(IADD, IADD, ISUB);
        Local addend = dice.oneIn(rarity) ? smallVariable() : null;
        return () -> {
            if (addend != null) code.load(addend);
            code.load(index);
            if (addend != null) code.op(IADD);
            if (constant != 0) code.op(ICONST_0 + constant, operation);
        };
    }

    private Local smallVariable() {
        code.expressions.emit(INT_TYPE, 1);
        code.op(ICONST_3, code.dice.oneIn(3) ? IREM : IAND);
        return code.declare(INT_TYPE, true);
    }

    private Place elementAt(Local index) {
        Type type = code.dice.of(ARRAYS);
        return code.places.element(type, code.places.array(type), near(index, 3));
    }

    /** Most iterations read {@code element}, which may be null. */
    private void counted(int nesting, Local index, Place element, Runnable limit, int goesOn, int step) {
        if (element != null) code.places.remember(element);
        Runnable compare = () -> {
            code.load(index);
            limit.run();
        };
        repeat(nesting, compare, goesOn, () -> {
            if (element != null && !code.dice.oneIn(4)) {
                code.places.load(element);
                code.statements.consume(element.type());
            }
            code.increment(index, step);
        });
    }

    private void longCounter(int nesting) {
        long first = code.dice.oneIn(2) ? 0 : Integer.MAX_VALUE - 3;
        code.push(LONG_TYPE, first);
        Local index = code.declare(LONG_TYPE, true);
        Runnable compare = () -> {
            code.load(index);
            code.push(LONG_TYPE, first + USUAL_ITERATIONS);
            code.op(LCMP);
        };
        repeat(nesting, compare, IFLT, () -> {
            code.load(index);
            code.op(LCONST_1, LADD);
            code.store(index);
        });
    }

    private void repeat(int nesting, Runnable compare, int goesOn, Runnable advance) {
        Runnable body = () -> code.statements.block(code.dice.oneIn(2) ? 0 : nesting);
        repeat(Layout.any(code.dice), compare, goesOn, body, advance);
    }

    void repeat(Layout layout, Runnable compare, int goesOn, Runnable body, Runnable advance) {
        Label top = new Label();
        Label next = new Label();
        Label test = new Label();
        Label end = new Label();
        boolean testsAtTop = layout == Layout.TEST_AT_TOP;
        if (layout == Layout.TEST_AT_BOTTOM) code.jump(GOTO, test);
        code.bind(top);
        inside(List.of(next, end), () -> {
            if (testsAtTop) {
                compare.run();
                code.jump(Conditions.negation(goesOn), end);
            }
            code.scope(body);
            code.bind(next);
            advance.run();
            code.bind(test);
            if (!testsAtTop) compare.run();
            code.jump(testsAtTop ? GOTO : goesOn, top);
        });
        code.bind(end);
    }

    private void inside(List<Label> newTargets, Runnable body) {
        Context outer = code.context;
        List<Label> targets = new ArrayList<>(outer.jumpTargets());
        targets.addAll(newTargets);
        int repeats = outer.repeats() * USUAL_ITERATIONS;
        code.scope(new Context(targets, outer.hasEmptyStack(), outer.mayReturn(), repeats), body);
    }

    /** Blocks that jump and throw to each other at random: mostly loops with several entries. */
    private void maze(int nesting) {
        Dice dice = code.dice;
        Local fuel = counter(dice.between(4, 2 * USUAL_ITERATIONS));
        List<Label> rooms = IntStream.range(0, dice.between(2, 4)).mapToObj(n -> new Label()).toList();
        Label end = new Label();
        Consumer<Label> room = label -> {
            code.bind(label);
            code.increment(fuel, -1);
            code.load(fuel);
            code.jump(IFLE, end);
            Label start = code.here();
            code.statements.block(nesting);
            code.conditions.jump(dice.of(rooms), 1);
            Label finish = code.here();
            if (code.context.hasEmptyStack() && dice.oneIn(4)) {
                code.jump(GOTO, dice.of(rooms));
                code.statements.catchFrom(start, finish);
            }
        };
        code.conditions.jump(dice.of(rooms), 1);
        inside(rooms, () -> rooms.forEach(room));
        code.jump(GOTO, dice.of(rooms));
        code.bind(end);
    }
}
