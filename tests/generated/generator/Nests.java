package generator;

import static generator.Types.*;
import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Type.*;

import generator.Code.Local;
import generator.Lanes.Value;
import generator.Loops.Layout;
import generator.Sequences.Sequence;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Type;
import world.LongArrays;

/**
 * Emits a loop round a reduction, as in a matrix product or a convolution: {@code for j { s = 0; for k s += a[i][k] *
 * b[k][j]; c[i][j] = s; }}. Its iterations are independent unless rows are shared, which they are in later rounds.
 */
final class Nests {
    private static final int DEEPEST = 9;

    private record Element(Sequence sequence, Runnable index) {}

    private final Code code;
    private final Dice dice;
    private final Sequences sequences;
    private final Lanes lanes;
    private final Type element;
    private final Type type;
    private final List<Element> inputs = new ArrayList<>();
    private int reads;
    private Local row;
    private Local outer;
    private Local inner;

    Nests(Code code) {
        this.code = code;
        dice = code.dice;
        sequences = new Sequences(code);
        lanes = new Lanes(code, this::nextInput, () -> code.load(outer), false);
        element = dice.of(List.of(DOUBLE_TYPE, DOUBLE_TYPE, DOUBLE_TYPE, FLOAT_TYPE, FLOAT_TYPE, INT_TYPE, SHORT_TYPE));
        type = onStack(element);
    }

    void emit() {
        code.cost += Vectors.COST * code.context.repeats();
        row = sequences.draw("near", dice.below(4), 0, 3);
        outer = code.loops.counter(0);
        inner = code.loops.counter(0);
        Local width = sequences.spoil(sequences.draw("large", 0, LongArrays.SIDE), LongArrays.SIDE + 1, -1);
        Local depth = sequences.spoil(sequences.draw("large", 0, DEEPEST), LongArrays.SIDE + 1, -1);
        inputs.add(dice.oneIn(4) ? varying(1) : dice.oneIn(2) ? inMatrix(1, row, inner) : inArray(1, inner));
        inputs.add(varying(2));
        int number = dice.oneIn(12) ? 2 : 0;
        Element target = dice.oneIn(2) ? inMatrix(number, row, outer) : inArray(number, outer);
        Runnable old = () -> target.sequence().load(target.index());

        Runnable product = lanes.sequence(nextInput().push(), nextInput().push(), lanes.op(type.getOpcode(IMUL)));
        Runnable term = dice.oneIn(3) ? lanes.plan(type, 2) : product;
        Runnable add = lanes.op(type.getOpcode(dice.oneIn(6) ? ISUB : IADD));
        Runnable body;
        if (dice.oneIn(4)) {
            Runnable updated = lanes.sequence(old, term, add);
            body = () -> count(inner, depth, () -> target.sequence().store(target.index(), updated));
        } else {
            Local sum = lanes.variable(type);
            code.locals.remove(sum);
            Runnable load = () -> code.load(sum);
            Runnable store = () -> code.store(sum);
            Runnable start = dice.oneIn(4) ? old : lanes.number(type, dice.oneIn(4) ? -0.0 : 0);
            Runnable step = dice.oneIn(6) ? lanes.reduction(sum, type) : lanes.sequence(load, term, add, store);
            Runnable result = dice.oneIn(3) ? lanes.sequence(load, lanes.invariant(type), lanes.operator(type)) : load;
            body = lanes.sequence(start, store, () -> count(inner, depth, step),
                () -> target.sequence().store(target.index(), result));
        }
        code.statements.sometimesEnclosed(() -> count(outer, width, body));
        if (dice.oneIn(3)) code.statements.trace(outer);
        code.locals.removeAll(List.of(outer, inner)); // so that they may be dead after the loops
    }

    private void count(Local counter, Local limit, Runnable body) {
        code.push(0);
        code.store(counter);
        code.startLine();
        code.loops.repeat(dice.oneIn(4) ? Layout.any(dice) : Layout.TEST_AT_TOP,
            lanes.sequence(() -> code.load(counter), () -> code.load(limit)), IF_ICMPLT, body,
            () -> code.increment(counter, 1));
    }

    private Value nextInput() {
        Element input = inputs.get(reads++ % inputs.size());
        return new Value(type, () -> input.sequence().load(input.index()));
    }

    /** An element that depends on both counters. */
    private Element varying(int number) {
        return dice.<Element>choice("nested element")
            .add(5, () -> inMatrix(number, inner, outer))
            .add(3, () -> inMatrix(number, outer, inner))
            .add(2, () -> flat(number, outer, 1, inner))
            .add(2, () -> flat(number, inner, LongArrays.SIDE, outer))
            .add(1, () -> flat(number, outer, DEEPEST, inner))
            .get();
    }

    private Element inMatrix(int number, Local first, Local second) {
        Local matrix = sequences.fetch("matrix", arrayOf(arrayOf(element)), number);
        Runnable pushRow = lanes.sequence(() -> code.load(matrix), () -> code.load(first), lanes.op(AALOAD));
        return new Element(sequences.elementsOf(element, pushRow), () -> code.load(second));
    }

    private Element inArray(int number, Local index) {
        return new Element(sequences.array("array", element, number), () -> code.load(index));
    }

    private Element flat(int number, Local major, int width, Local minor) {
        Local variable = sequences.draw("near", width, 1, width);
        Runnable factor = width == 1 || dice.oneIn(2) ? lanes.number(INT_TYPE, width) : () -> code.load(variable);
        return new Element(sequences.array("array", element, number), lanes.sequence(
            () -> code.load(major), factor, lanes.op(IMUL), () -> code.load(minor), lanes.op(IADD)));
    }
}
