package generator;

import static generator.Types.*;
import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Type.*;

import generator.Code.Local;
import generator.Code.Place;
import generator.Loops.Layout;
import java.util.List;
import java.util.stream.Stream;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import runner.Inputs;
import world.World;

/**
 * Emits one counted loop, of any counter type, stride and comparison. Its bounds are small in the tame rounds. Later
 * they make it empty, overrun its arrays or overflow its counter.
 * Invariant: the loop has been simulated with each pair of bounds and ends soon, or else it has a fuse.
 */
final class Strides {
    private static final int MOST_TRIPS = 20;
    private static final int LAST_INDEX = Inputs.USUAL_LENGTH - 1;
    private static final List<Type> COUNTERS =
        List.of(INT_TYPE, INT_TYPE, INT_TYPE, INT_TYPE, LONG_TYPE, LONG_TYPE, SHORT_TYPE, BYTE_TYPE, CHAR_TYPE);

    private record Bounds(long first, long limit) {}

    private final Code code;
    private final Dice dice;
    private final Type counterType;
    private final Type limitType;
    private final Layout layout;
    private final int step;
    private final int goesOn;
    /** The counter's range in the tame rounds. */
    private final int lowest;
    private final int highest;
    /** Of the enclosing loop; may be null. */
    private final Local row;
    private Local counter;

    Strides(Code code, Local row) {
        this.code = code;
        this.row = row;
        dice = code.dice;
        counterType = dice.of(COUNTERS);
        limitType = dice.oneIn(10) ? LONG_TYPE : onStack(counterType);
        layout = Layout.any(dice);
        int stride = dice.oneIn(8) ? dice.of(100, 128, 40_000, 1 << 30, Integer.MAX_VALUE) : dice.of(1, 1, 1, 2, 3, 4);
        step = dice.oneIn(3) ? -stride : stride;
        boolean testsFromBelow = step > 0 != dice.oneIn(16); // if not as it steps, only overflow ends it
        goesOn = dice.oneIn(6) ? IF_ICMPNE
            : testsFromBelow ? dice.of(IF_ICMPLT, IF_ICMPLT, IF_ICMPLE) : dice.of(IF_ICMPGT, IF_ICMPGE);
        lowest = dice.of(0, 0, 1, 2);
        highest = lowest + (dice.of(3, 4, 5, 9, LAST_INDEX) - lowest) / stride * stride;
    }

    void emit(int nesting) {
        boolean hasConstantFirst = dice.oneIn(2);
        boolean hasConstantLimit = dice.oneIn(4);
        boolean staysSmall = !dice.oneIn(8);
        Bounds tame = staysSmall ? smallBounds() : edgeBounds(null, null);
        boolean hasFuse = !endsSoon(tame) || dice.oneIn(5);
        List<Bounds> variants = Stream.concat(Stream.of(tame), Stream
            .generate(() -> edgeBounds(hasConstantFirst ? tame.first() : null, hasConstantLimit ? tame.limit() : null))
            .limit(100).filter(bounds -> hasFuse || endsSoon(bounds))).limit(World.VARIANTS).toList();

        Runnable limit = invariant(limitType, hasConstantLimit, variants.stream().mapToLong(Bounds::limit).toArray());
        Runnable stride = dice.oneIn(6) ? invariant(onStack(counterType), false, step) : null;
        if (hasConstantFirst) code.push(onStack(counterType), tame.first());
        else code.pushVariants(onStack(counterType), variants.stream().mapToLong(Bounds::first).toArray());
        code.narrow(counterType);
        counter = code.declare(counterType, true);
        Local fuse = hasFuse ? code.loops.counter(MOST_TRIPS) : null;
        Body body = new Body(nesting, staysSmall);

        Runnable loop = () -> code.loops.repeat(layout, () -> compare(limit), branch(), () -> {
            if (fuse != null) {
                code.increment(fuse, -1);
                code.load(fuse);
                code.jump(IFLT, code.loops.exit());
            }
            body.emit();
        }, () -> advance(stride));
        code.statements.sometimesEnclosed(loop);
        code.statements.trace(body.sum);
        if (dice.oneIn(2)) code.statements.trace(counter);
    }

    // --- Bounds ---

    private static long wrap(Type type, long value) {
        return switch (type.getSort()) {
            case BYTE -> (byte) value;
            case CHAR -> (char) value;
            case SHORT -> (short) value;
            case INT -> (int) value;
            default -> value;
        };
    }

    private boolean holds(long value, long limit) {
        return switch (goesOn) {
            case IF_ICMPLT -> value < limit;
            case IF_ICMPLE -> value <= limit;
            case IF_ICMPGT -> value > limit;
            case IF_ICMPGE -> value >= limit;
            default -> value != limit;
        };
    }

    private boolean endsSoon(Bounds bounds) {
        long value = layout == Layout.DO_WHILE ? wrap(counterType, bounds.first() + step) : bounds.first();
        for (int trips = 0; trips < MOST_TRIPS; trips++, value = wrap(counterType, value + step)) {
            if (!holds(value, bounds.limit())) return true;
        }
        return false;
    }

    private Bounds smallBounds() {
        long beyond = goesOn == IF_ICMPNE ? step : goesOn == IF_ICMPLT || goesOn == IF_ICMPGT ? Long.signum(step) : 0;
        return new Bounds(step > 0 ? lowest : highest, wrap(limitType, (step > 0 ? highest : lowest) + beyond));
    }

    /** One bound is at an end of an array or of the counter's type, unless it is given, and the other is near. */
    private Bounds edgeBounds(Long first, Long limit) {
        long largest = switch (counterType.getSort()) {
            case BYTE -> Byte.MAX_VALUE;
            case CHAR -> Character.MAX_VALUE;
            case SHORT -> Short.MAX_VALUE;
            case INT -> Integer.MAX_VALUE;
            default -> dice.oneIn(2) ? Long.MAX_VALUE : Integer.MAX_VALUE;
        };
        long edge = dice.of(List.of(0L, (long) LAST_INDEX, largest, largest, ~largest)) + dice.of(0, 0, 0, -1, 1, -2);
        long distance = (long) step * dice.of(-1, 0, 0, 1, 1, 2, 3, 4, 5, 8, 12, 13) + dice.of(0, 0, -1, 1);
        if (first == null && limit == null && dice.oneIn(3)) first = edge;
        if (limit == null) limit = first == null || dice.oneIn(4) ? edge : first + distance;
        return new Bounds(wrap(counterType, first != null ? first : limit - distance), wrap(limitType, limit));
    }

    /** A way to push a value that the loop does not change: the first of these, or the one for the round. */
    private Runnable invariant(Type type, boolean isConstant, long... values) {
        if (isConstant) return () -> code.push(type, values[0]);
        code.pushVariants(type, values);
        Local local = code.declare(type, true);
        return () -> code.load(local);
    }

    private void compare(Runnable limit) {
        code.load(counter);
        code.convert(counter.type(), limitType);
        limit.run();
        if (limitType.equals(LONG_TYPE)) code.op(LCMP);
    }

    private int branch() {
        return limitType.equals(LONG_TYPE) ? goesOn - IF_ICMPEQ + IFEQ : goesOn;
    }

    private void advance(Runnable stride) {
        if (stride == null && counterType.equals(INT_TYPE) && step == (short) step) {
            code.increment(counter, step);
            return;
        }
        code.load(counter);
        if (stride != null) stride.run();
        else code.push(counter.type(), step);
        code.op(counter.type().getOpcode(IADD));
        code.narrow(counterType);
        code.store(counter);
    }

    // --- Indices ---

    private void pushCounter() {
        code.load(counter);
        code.convert(counter.type(), INT_TYPE);
    }

    /** A term that keeps the index in bounds in the tame rounds, mostly only just. */
    private Runnable offset(int least, int most) {
        int tame = dice.of(least, most, dice.between(least, most));
        return invariant(INT_TYPE, dice.oneIn(2), tame, tame + 1, tame - 1,
            dice.of(0, Integer.MAX_VALUE, Integer.MAX_VALUE - highest, Integer.MIN_VALUE));
    }

    private Runnable scaled(int factor) {
        boolean shifts = factor == 2 && dice.oneIn(2);
        return applied(this::pushCounter, shifts ? ISHL : IMUL, () -> code.push(shifts ? 1 : factor));
    }

    private Runnable applied(Runnable left, int opcode, Runnable right) {
        return () -> {
            left.run();
            right.run();
            code.op(opcode);
        };
    }

    private Runnable masked(Runnable value, int mask) {
        return applied(value, IAND, invariant(INT_TYPE, !dice.oneIn(3), mask, mask, 15, -1));
    }

    private Runnable index(Runnable array, boolean staysSmall) {
        Runnable plain = this::pushCounter;
        if (!staysSmall) return masked(plain, 7);
        int factor = dice.of(2, 2, 3);
        int spare = LAST_INDEX - highest;
        Runnable length = () -> {
            array.run();
            code.op(ARRAYLENGTH);
        };
        return dice.<Runnable>choice("stride index")
            .add(6, () -> plain)
            .add(6, () -> applied(plain, IADD, offset(-lowest, spare)))
            .add(3, () -> applied(plain, ISUB, offset(-spare, lowest)))
            .add(3, () -> applied(offset(highest, lowest + LAST_INDEX), ISUB, plain))
            .add(1, () -> applied(applied(length, ISUB, () -> code.push(1)), ISUB, plain))
            .addIf(factor * highest <= LAST_INDEX, 6,
                () -> applied(scaled(factor), IADD, offset(-factor * lowest, LAST_INDEX - factor * highest)))
            .addIf(row != null, 8, () -> {
                Runnable parity = applied(() -> code.load(row), IAND, () -> code.push(1));
                return applied(applied(parity, IMUL, offset(0, spare)), IADD, plain);
            })
            .add(3, () -> masked(applied(plain, IADD, offset(-3, 20)), dice.of(3, 7, 11)))
            .add(1, () -> applied(applied(plain, IADD, offset(0, 20)), IREM, length))
            .add(1, () -> applied(plain, dice.of(ISHR, IUSHR), () -> code.push(1)))
            .get();
    }

    // --- What the loop does ---

    /** Its constructor emits what precedes the loop. The elements that it works on often overlap. */
    private final class Body {
        private final int nesting;
        private final Type type;
        private final List<Place> elements;
        private final Place total;
        private final Local flag;
        private final Local sum;

        Body(int nesting, boolean staysSmall) {
            this.nesting = nesting;
            Type arrayType = dice.of(NUMBER_ARRAYS);
            type = onStack(componentOf(arrayType));
            total = code.places.choose(type, 0);
            Runnable shared = code.places.array(arrayType);
            elements = Stream.generate(() -> dice.oneIn(3) ? code.places.array(arrayType) : shared).limit(3)
                .map(array -> code.places.element(arrayType, array, index(array, staysSmall))).toList();
            code.expressions.emit(INT_TYPE, 1);
            flag = code.declare(INT_TYPE, true);
            code.expressions.emit(type, 0);
            sum = code.declare(type, false);
        }

        void emit() {
            elements.forEach(code.places::remember);
            for (int count = dice.between(1, 3); count > 0; count--) step(true);
        }

        private void step(boolean mayBranch) {
            code.startLine();
            dice.menu("loop body")
                .add(6, () -> assign(dice.of(elements), dice.of(elements)))
                .add(5, () -> assign(total, total))
                .add(2, () -> assign(dice.of(elements), total))
                .add(4, this::reduce)
                .add(2, this::multipleOfCounter)
                .add(4, () -> code.statements.block(dice.oneIn(2) ? 0 : nesting))
                .add(2, this::leaveEarly)
                .addIf(mayBranch, 4, this::invariantBranch)
                .addIf(mayBranch && nesting > 0 && code.affords(40), 4, () -> code.scope(() -> {
                    pushCounter();
                    new Strides(code, code.declare(INT_TYPE, true)).emit(nesting - 1);
                }))
                .run();
        }

        private void assign(Place target, Place source) {
            target.address().run();
            code.places.load(source);
            if (dice.oneIn(4)) code.expressions.emit(type, 1);
            else code.places.load(dice.of(elements));
            code.expressions.combine(type);
            target.store().run();
        }

        private void reduce() {
            code.load(sum);
            code.places.load(dice.oneIn(4) ? total : dice.of(elements));
            code.expressions.combine(type);
            code.store(sum);
        }

        /** The product wraps as an int before it is widened, or does not. */
        private void multipleOfCounter() {
            Type product = dice.oneIn(2) ? INT_TYPE : LONG_TYPE;
            code.load(counter);
            code.convert(counter.type(), product);
            code.expressions.emit(product, 0);
            code.op(product.getOpcode(dice.of(IMUL, IMUL, IADD)));
            code.trace(product);
        }

        private void leaveEarly() {
            if (dice.oneIn(2)) {
                pushCounter();
            } else {
                code.places.load(dice.of(elements));
                code.convert(type, INT_TYPE);
            }
            code.expressions.emit(INT_TYPE, 0);
            code.jump(dice.of(IF_ICMPEQ, IF_ICMPEQ, IF_ICMPGT), dice.recent(code.context.jumpTargets()));
        }

        /** One arm may divide by the flag, which must not throw if the test has excluded it. */
        private void invariantBranch() {
            Label otherwise = new Label();
            Label end = new Label();
            code.load(flag);
            if (dice.oneIn(2)) code.op(ICONST_1, IAND);
            code.jump(dice.of(IFEQ, IFEQ, IFNE, IFLE), otherwise);
            if (dice.oneIn(3)) {
                code.expressions.emit(INT_TYPE, 0);
                code.load(flag);
                code.op(IDIV);
                code.trace(INT_TYPE);
            }
            step(false);
            code.jump(GOTO, end);
            code.bind(otherwise);
            if (dice.oneIn(2)) step(false);
            code.bind(end);
        }
    }
}
