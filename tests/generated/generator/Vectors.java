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
import java.util.function.Consumer;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import world.LongArrays;

/**
 * Emits one loop of a kind that can be vectorised: maps, reductions and searches over sequences that are longer than
 * any vector. They may be one and the same, read and written some elements apart.
 * Invariant: while the counter is from {@code first} to below {@code last}, every index is in bounds.
 */
final class Vectors {
    /** It is charged less than it takes, or few methods could afford one. */
    static final int COST = 300;

    private enum Access { ARRAYS, ROWS, BUFFERS, UNSAFE, TEXT }

    /** A sequence, and how the loop indexes it. The index is given the place within a stride. */
    private record Operand(Sequence sequence, int stride, Consumer<Integer> index) {
        Type type() {
            return onStack(sequence.element());
        }
    }

    private final Code code;
    private final Dice dice;
    private final Sequences sequences;
    private final Lanes lanes;
    private final Access access;
    private final boolean isAwkward;
    private final Type element;
    private final Type type;
    /** The greatest factor of the counter in an index, and the greatest distance that is added. */
    private final int stride;
    private final int margin;
    private final int step;
    private final int first;
    private final int last;

    private final List<Operand> operands = new ArrayList<>();
    private final List<Local> results = new ArrayList<>();
    /** The updates of the variables that follow the counter. */
    private final List<Runnable> advances = new ArrayList<>();
    private Local counter;
    /** What the copy of the body that is being emitted adds to the counter, if the loop is unrolled by hand. */
    private int copy;

    Vectors(Code code) {
        this.code = code;
        dice = code.dice;
        sequences = new Sequences(code);
        isAwkward = dice.oneIn(7);
        lanes = new Lanes(code, this::anyElement, this::pushCounter, isAwkward);
        access = dice.oneIn(3) ? dice.of(List.of(Access.values())) : Access.ARRAYS;
        element = access == Access.TEXT ? CHAR_TYPE : anyElementType();
        type = dice.oneIn(10) ? number(dice) : onStack(element);
        stride = dice.oneIn(7) ? dice.of(2, 2, 3, 4) : 1;
        margin = stride > 1 ? dice.of(0, 0, 3) : dice.of(0, 0, 0, 1, 3, 9, 20, 70);
        step = (dice.oneIn(5) ? -1 : 1) * (stride == 1 && dice.oneIn(6) ? dice.of(2, 2, 3, 4, 4) : 1);
        first = margin + (step < 0 ? -step - 1 : 0);
        last = (LongArrays.LENGTH - margin) / stride - (step > 0 ? step - 1 : 0);
    }

    private Type anyElementType() {
        return dice.oneIn(25) ? BOOLEAN_TYPE : dice.of(List.of(BYTE_TYPE, BYTE_TYPE, CHAR_TYPE, SHORT_TYPE, INT_TYPE,
            INT_TYPE, INT_TYPE, LONG_TYPE, FLOAT_TYPE, FLOAT_TYPE, DOUBLE_TYPE, DOUBLE_TYPE));
    }

    void emit() {
        code.cost += COST * code.context.repeats();
        List<Sequence> declared = new ArrayList<>();
        boolean isMixed = dice.oneIn(3);
        for (int n = 0, count = dice.between(2, LongArrays.COUNT); n < count; n++) {
            boolean repeats = n > 0 && dice.oneIn(10);
            declared.add(repeats ? dice.of(declared) : sequence(n, isMixed && n > 0 ? anyElementType() : element));
        }
        Runnable start = start();
        Runnable end = end(declared.get(0));
        (step > 0 ? start : end).run();
        if (step < 0) code.op(ICONST_1, ISUB);
        counter = code.declare(INT_TYPE, true);
        for (Sequence sequence : declared) operands.add(operand(sequence));
        if (dice.oneIn(12)) lanes.offer(follower(lanes.variable(INT_TYPE), dice.of(1, -1, 3, 1 << 24)));

        List<Runnable> body = new ArrayList<>();
        for (int count = dice.of(1, 1, 1, 1, 2, 2, 3); count > 0; count--) body.add(statement());
        loop(body, step > 0 ? end : start);
        results.forEach(code.statements::trace);
        if (dice.oneIn(2)) code.statements.trace(counter);
        code.locals.remove(counter); // so that it may be dead after the loop
    }

    private void loop(List<Runnable> body, Runnable limit) {
        int copies = dice.oneIn(4) ? 1 : Math.abs(step);
        Runnable compare = lanes.sequence(() -> code.load(counter), limit);
        Runnable emitBody = () -> {
            for (int n = 0; n < copies; n++) {
                copy = step > 0 ? n : -n;
                for (Runnable statement : body) {
                    code.startLine();
                    statement.run();
                }
            }
        };
        Runnable advance = () -> {
            code.increment(counter, step);
            advances.forEach(Runnable::run);
        };
        Runnable loop = () -> code.loops.repeat(
            Layout.any(dice), compare, step > 0 ? IF_ICMPLT : IF_ICMPGE, emitBody, advance);
        if (dice.oneIn(2)) loop.run();
        else code.statements.sometimesEnclosed(loop);
    }

    // --- Bounds ---

    /** Unsafe would crash where the others throw. */
    private Runnable bound(Local drawn, int... bad) {
        if (access != Access.UNSAFE) sequences.spoil(drawn, bad);
        return () -> code.load(drawn);
    }

    private Runnable start() {
        if (dice.oneIn(2)) return () -> code.push(first);
        return bound(sequences.draw("near", first + dice.below(4), first, first + 64 / stride), -1, first - 1, last);
    }

    private Runnable end(Sequence sequence) {
        int constant = dice.oneIn(3) ? first + dice.of(16, 32, 64) : last - dice.below(70);
        if (dice.oneIn(8)) return lanes.number(INT_TYPE, constant);
        if (sequence.length() != null && stride == 1 && access != Access.UNSAFE && dice.oneIn(4)) {
            int spare = LongArrays.LENGTH - last;
            return spare == 0 ? sequence.length()
                : lanes.sequence(sequence.length(), lanes.number(INT_TYPE, spare), lanes.op(ISUB));
        }
        return bound(sequences.draw("large", first, last), last + 1, last + 1, last + 70, -1);
    }

    // --- Operands ---

    private Sequence sequence(int number, Type wanted) {
        if (number > 0 && dice.oneIn(2)) return sequences.array("array", wanted, number);
        return switch (access) {
            case ARRAYS -> sequences.array("array", wanted, number);
            case ROWS -> sequences.row(wanted, number);
            case BUFFERS -> sequences.buffer(wanted, number);
            case UNSAFE -> sequences.unsafe(wanted, number);
            case TEXT -> sequences.text(number);
        };
    }

    private void pushCounter() {
        code.load(counter);
        add(copy);
    }

    private void add(int constant) {
        if (constant == 0) return;
        code.push(Math.abs(constant));
        code.op(constant > 0 ? IADD : ISUB);
    }

    /** Makes a variable advance by so much for each unit of the counter. */
    private Local follower(Local variable, int rate) {
        advances.add(() -> {
            code.load(variable);
            code.push(rate * step);
            code.op(IADD);
            code.store(variable);
        });
        return variable;
    }

    private Operand operand(Sequence sequence) {
        int factor = dice.oneIn(3) ? 1 : stride;
        int distance = dice.oneIn(2) ? 0 : dice.between(-margin, margin);
        Runnable offset = margin == 0 || dice.oneIn(2) ? () -> add(distance) : lanes.sequence(
            bound(sequences.draw("near", distance, -margin, margin), margin + 1, -margin - 1, Integer.MAX_VALUE - 9),
            lanes.op(IADD));
        Runnable scaled = dice.<Runnable>choice("vector index")
            .add(20, () -> () -> {
                pushCounter();
                if (factor > 1) lanes.sequence(lanes.number(INT_TYPE, factor), lanes.op(IMUL)).run();
            })
            .addIf(stride == 1, 2, () -> {
                Local top = sequences.opaque(LongArrays.LENGTH - 1);
                return lanes.sequence(() -> code.load(top), this::pushCounter, lanes.op(ISUB));
            })
            .add(1, () -> {
                lanes.sequence(() -> code.load(counter), lanes.number(INT_TYPE, factor), lanes.op(IMUL)).run();
                Local cursor = follower(code.declare(INT_TYPE, true), factor);
                return () -> {
                    code.load(cursor);
                    add(copy * factor);
                };
            })
            .get();
        return new Operand(sequence, factor, place -> {
            scaled.run();
            offset.run();
            add(place);
        });
    }

    private Value read(Operand operand, Runnable index) {
        return new Value(operand.type(), () -> operand.sequence().load(index));
    }

    private Value read(Operand operand) {
        int place = dice.below(operand.stride());
        return read(operand, () -> operand.index().accept(place));
    }

    /** The last operand is the usual target, so it is read less often. */
    private Value anyElement() {
        Operand operand = operands.get(dice.below(operands.size() - (dice.oneIn(3) ? 0 : 1)));
        return dice.<Value>choice("vector element")
            .add(40, () -> read(operand))
            .addIf(margin > 0 && stride == 1, 8, () -> {
                int neighbour = dice.oneIn(2) ? dice.of(-1, 1) : dice.between(-margin, margin);
                return read(operand, lanes.sequence(this::pushCounter, () -> add(neighbour)));
            })
            .add(1, () -> read(operand, lanes.number(INT_TYPE, dice.below(LongArrays.LENGTH))))
            .addIf(isAwkward, 4, () -> read(operand, lanes.sequence(
                lanes.as(INT_TYPE, read(dice.of(operands))), lanes.number(INT_TYPE, 0xff), lanes.op(IAND))))
            .get();
    }

    // --- Statements ---

    private Runnable statement() {
        List<Operand> targets = operands.stream().filter(operand -> operand.sequence().store() != null).toList();
        return dice.<Runnable>choice("vector statement")
            .addIf(!targets.isEmpty(), 10, () -> store(targets))
            .addIf(!targets.isEmpty(), 2, () -> lanes.unless(lanes.test(type, 1), store(targets)))
            .addIf(!targets.isEmpty(), 1, () -> {
                Consumer<Label> test = lanes.test(type, 1);
                Runnable one = store(targets);
                Runnable other = store(targets);
                return () -> code.either(test, one, other);
            })
            .add(7, this::reduction)
            .add(2, () -> lanes.sequence(temporary(), statement()))
            .add(3, this::exit)
            .get();
    }

    /** A stride is mostly written whole. */
    private Runnable store(List<Operand> targets) {
        Operand target = dice.oneIn(4) ? dice.of(targets) : targets.get(targets.size() - 1);
        List<Runnable> stores = new ArrayList<>();
        int only = dice.oneIn(3) ? dice.below(target.stride()) : -1;
        for (int n = 0; n < target.stride(); n++) {
            if (only >= 0 && n != only) continue;
            int place = n;
            Runnable index = () -> target.index().accept(place);
            Runnable value = lanes.plan(type, dice.of(0, 1, 1, 2, 2, target.stride() > 1 ? 1 : 3));
            Runnable updated = !dice.oneIn(4) ? value
                : lanes.sequence(lanes.as(type, read(target, index)), value, lanes.operator(type));
            stores.add(() -> target.sequence().store(index, lanes.as(target.type(), new Value(type, updated))));
        }
        return lanes.sequence(stores.toArray(Runnable[]::new));
    }

    private Runnable reduction() {
        Type wider = isIntegral(type) ? LONG_TYPE : DOUBLE_TYPE;
        Local result = lanes.variable(dice.oneIn(4) ? wider : dice.oneIn(6) ? INT_TYPE : type);
        results.add(result);
        Runnable statement = lanes.reduction(result, type);
        if (isAwkward) lanes.offer(result);
        return statement;
    }

    /** Its last value may be wanted after the loop. In an awkward loop, so may that of the iteration before. */
    private Runnable temporary() {
        Local temporary = lanes.variable(type);
        if (dice.oneIn(4)) results.add(temporary);
        else code.locals.remove(temporary);
        if (isAwkward) lanes.offer(temporary);
        Runnable store = () -> code.store(temporary);
        Runnable assign = lanes.sequence(lanes.plan(type, dice.below(3)), store);
        lanes.offer(temporary);
        if (!dice.oneIn(3)) return assign;
        return lanes.sequence(assign, lanes.unless(lanes.test(type, 0), lanes.sequence(lanes.plan(type, 1), store)));
    }

    /** Most exits come late, if at all. */
    private Runnable exit() {
        Consumer<Label> test = dice.<Consumer<Label>>choice("vector exit")
            .add(4, this::search)
            .add(3, this::mismatch)
            .add(2, () -> lanes.comparison(INT_TYPE, lanes.sequence(lanes.plan(INT_TYPE, 1),
                lanes.number(INT_TYPE, 0xff), lanes.op(IAND), lanes.number(INT_TYPE, dice.between(1, 254))), IFEQ))
            .add(1, () -> lanes.test(type, 1))
            .get();
        results.add(counter);
        if (!dice.oneIn(6)) return () -> test.accept(code.loops.exit());
        return () -> code.either(test, () -> { }, () -> {
            code.op(ICONST_1);
            code.invokeStatic(HELPERS, "refuse", "(I)V");
        });
    }

    private Consumer<Label> search() {
        Operand operand = operands.get(0);
        Local place = sequences.draw("large", 0, LongArrays.LENGTH - 1);
        operand.sequence().load(() -> code.load(place));
        Local key = code.declare(operand.type(), true);
        return lanes.comparison(key.type(), lanes.sequence(read(operand).push(), () -> code.load(key)), IFEQ);
    }

    private Consumer<Label> mismatch() {
        Sequence original = sequences.array("array", element, 0);
        Sequence alike = sequences.array("alike", element, 0);
        return lanes.comparison(onStack(element), () -> {
            original.load(this::pushCounter);
            alike.load(this::pushCounter);
        }, dice.of(IFNE, IFNE, IFNE, IFLT, IFGT));
    }
}
