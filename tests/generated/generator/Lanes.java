package generator;

import static generator.Types.*;
import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Type.*;

import generator.Code.Local;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;

/**
 * Plans the expressions of a loop's body, which depend on one iteration's elements alone. Planning happens ahead of
 * the loop, and declares the invariants there. A plan makes no further choices, so it can be emitted several times.
 */
final class Lanes {
    /** {@code push} emits it. */
    record Value(Type type, Runnable push) {}

    private final Code code;
    private final Dice dice;
    private final Supplier<Value> elements;
    private final Runnable counter;
    /** Whether it may use what few vectorisers take, or what may throw. */
    private final boolean isAwkward;
    private final List<Local> variables = new ArrayList<>();

    Lanes(Code code, Supplier<Value> elements, Runnable counter, boolean isAwkward) {
        this.code = code;
        this.dice = code.dice;
        this.elements = elements;
        this.counter = counter;
        this.isAwkward = isAwkward;
    }

    /** Later plans may read it. */
    void offer(Local variable) {
        variables.add(variable);
    }

    Runnable sequence(Runnable... parts) {
        return () -> {
            for (Runnable part : parts) part.run();
        };
    }

    Runnable op(int opcode) {
        return () -> code.op(opcode);
    }

    Runnable as(Type type, Value value) {
        return sequence(value.push(), () -> code.convert(value.type(), type));
    }

    Runnable element(Type type) {
        Value element = elements.get();
        if (!element.type().equals(INT_TYPE) || !dice.oneIn(4)) return as(type, element);
        Runnable unsigned = sequence(element.push(), number(INT_TYPE, dice.of(0xff, 0xff, 0xffff)), op(IAND));
        return as(type, new Value(INT_TYPE, unsigned));
    }

    Runnable number(Type type, double value) {
        if (isIntegral(type)) return () -> code.push(type, (long) value);
        return () -> code.out.visitLdcInsn(type.equals(FLOAT_TYPE) ? (Object) (float) value : (Object) value);
    }

    /** Seldom NaN or an infinity, which would hide the rest of the expression. */
    Runnable constant(Type type) {
        if (isIntegral(type)) {
            long value = dice.oneIn(2) ? dice.between(-3, 130) : code.expressions.integer(type);
            return () -> code.push(type, value);
        }
        double special = dice.of(List.of(0.0, -0.0, 0.0, -0.0, 1.0, 0x1p31, Double.NaN, Double.NEGATIVE_INFINITY));
        return number(type, dice.oneIn(5) ? special : dice.between(-40, 40) / (double) dice.of(1, 4, 10));
    }

    Local variable(Type type) {
        if (dice.oneIn(3)) code.expressions.emit(type, 0);
        else constant(type).run();
        code.pushVariants(INT_TYPE, dice.between(1, 40), dice.below(300), -dice.below(70), 0);
        code.convert(INT_TYPE, type);
        code.op(type.getOpcode(IADD));
        return code.declare(type, true);
    }

    Runnable invariant(Type type) {
        Local local = variable(type);
        return () -> code.load(local);
    }

    private Runnable leaf(Type type) {
        return dice.<Runnable>choice("lane leaf")
            .add(24, () -> element(type))
            .add(2, () -> invariant(type))
            .add(2, () -> constant(type))
            .add(1, () -> as(type, new Value(INT_TYPE, counter)))
            .addIf(!variables.isEmpty(), 12, () -> {
                Local local = dice.of(variables);
                return as(type, new Value(local.type(), () -> code.load(local)));
            })
            .get();
    }

    /** A second operand, which is often the same in every iteration. */
    private Runnable operand(Type type, int depth) {
        return dice.oneIn(2) ? plan(type, depth) : dice.oneIn(2) ? constant(type) : invariant(type);
    }

    Runnable plan(Type type, int depth) {
        if (depth <= 0) return leaf(type);
        int below = depth - 1;
        boolean isIntegral = isIntegral(type);
        return dice.<Runnable>choice("lane")
            .add(2, () -> leaf(type))
            .add(16, () -> sequence(plan(type, below), operand(type, below), operator(type)))
            .add(3, () -> sequence(plan(type, below), operand(type, below), extreme(type)))
            .addIf(isIntegral, 6, () -> sequence(plan(type, below), distance(below),
                op(type.getOpcode(dice.of(ISHL, ISHR, ISHR, IUSHR)))))
            .addIf(isIntegral, 2, () -> sequence(plan(type, below), divisor(type, below),
                op(type.getOpcode(dice.of(IDIV, IDIV, IREM)))))
            .addIf(isIntegral, 2, () -> bits(type, below))
            .addIf(!isIntegral, 3, () -> rounding(type, below))
            .add(3, () -> sequence(plan(type, below),
                dice.oneIn(3) ? op(type.getOpcode(INEG)) : () -> code.invokeMath("abs", type)))
            .add(3, () -> conversion(type, below))
            .add(2, () -> clamp(type, below))
            .add(4, () -> {
                Consumer<Label> test = test(type, below);
                Runnable first = plan(type, below);
                Runnable second = operand(type, below);
                return () -> code.either(test, first, second);
            })
            .addIf(isAwkward, 3, () -> call(Library.pure(dice, type), below))
            .get();
    }

    Runnable operator(Type type) {
        return op(type.getOpcode(isIntegral(type)
            ? dice.of(IADD, IADD, IADD, ISUB, ISUB, IMUL, IMUL, IAND, IOR, IXOR, IXOR)
            : dice.of(IADD, IADD, ISUB, ISUB, IMUL, IMUL, IDIV, isAwkward ? IREM : IMUL)));
    }

    Runnable extreme(Type type) {
        String name = dice.oneIn(2) ? "min" : "max";
        return () -> code.invokeMath(name, type, type);
    }

    private Runnable distance(int depth) {
        if (dice.oneIn(3)) return dice.oneIn(2) ? invariant(INT_TYPE) : plan(INT_TYPE, Math.min(depth, 1));
        return number(INT_TYPE, dice.of(0, 1, 1, 2, 3, 7, 8, 8, 9, 15, 16, 17, 24, 31, 32, 33, 63, 65));
    }

    private Runnable divisor(Type type, int depth) {
        if (isAwkward && dice.oneIn(2)) return dice.oneIn(2) ? plan(type, depth) : invariant(type);
        long value = dice.oneIn(2) ? dice.of(2, 3, 4, 7, 9, 10, 255, 256, -1, -2, -5) : code.expressions.integer(type);
        return () -> code.push(type, value == 0 ? 3 : value);
    }

    private Runnable bits(Type type, int depth) {
        String holder = type.equals(INT_TYPE) ? "java/lang/Integer" : "java/lang/Long";
        String name = dice.of(List.of("bitCount", "bitCount", "numberOfLeadingZeros", "numberOfTrailingZeros",
            "reverseBytes", "rotateLeft", "rotateRight"));
        Runnable value = plan(type, depth);
        if (name.startsWith("rotate")) {
            return sequence(value, distance(depth),
                () -> code.invokeStatic(holder, name, getMethodDescriptor(type, type, INT_TYPE)));
        }
        Type result = name.equals("reverseBytes") ? type : INT_TYPE;
        Runnable call = () -> code.invokeStatic(holder, name, getMethodDescriptor(result, type));
        return as(type, new Value(result, sequence(value, call)));
    }

    /** An fma is rare, because the interpreters take long over it. */
    private Runnable rounding(Type type, int depth) {
        if (dice.oneIn(8)) {
            return sequence(plan(type, depth), operand(type, 0), operand(type, 0),
                () -> code.invokeMath("fma", type, type, type));
        }
        String name = dice.of(List.of("sqrt", "sqrt", "sqrt", "floor", "ceil", "rint"));
        Runnable argument = as(DOUBLE_TYPE, new Value(type, plan(type, depth)));
        Runnable magnitude = dice.oneIn(2) ? sequence(argument, () -> code.invokeMath("abs", DOUBLE_TYPE)) : argument;
        return as(type, new Value(DOUBLE_TYPE, sequence(magnitude, () -> code.invokeMath(name, DOUBLE_TYPE))));
    }

    private Runnable conversion(Type type, int depth) {
        Type source = dice.oneIn(2) ? INT_TYPE : dice.of(NUMBERS);
        Runnable value = plan(source, depth);
        boolean narrows = source.equals(INT_TYPE) && (type.equals(INT_TYPE) || dice.oneIn(3));
        return as(type, new Value(source, narrows ? sequence(value, op(dice.of(I2B, I2C, I2S))) : value));
    }

    /** To the range of a narrower type, or to nearly that. */
    private Runnable clamp(Type type, int depth) {
        int bits = dice.of(8, 8, 16, 16, type.equals(INT_TYPE) ? 8 : 32);
        long least = dice.oneIn(2) ? 0 : -(1L << bits - 1);
        long most = least + (1L << bits) - dice.of(1, 1, 1, 1, 0, 2);
        Runnable above = sequence(number(type, least), () -> code.invokeMath("max", type, type));
        Runnable below = sequence(number(type, most), () -> code.invokeMath("min", type, type));
        return dice.oneIn(2) ? sequence(plan(type, depth), above, below) : sequence(plan(type, depth), below, above);
    }

    private Runnable call(Callee callee, int depth) {
        List<Runnable> parts = new ArrayList<>();
        for (Type parameter : getArgumentTypes(callee.descriptor())) parts.add(plan(parameter, depth));
        parts.add(() -> code.invoke(callee));
        return sequence(parts.toArray(Runnable[]::new));
    }

    /** Plans a jump that some iterations take. */
    Consumer<Label> test(Type usual, int depth) {
        Type type = dice.oneIn(6) ? dice.of(NUMBERS) : usual;
        Runnable operands = sequence(plan(type, Math.min(depth, dice.below(2))), operand(type, 0));
        int branch = dice.oneIn(6) ? dice.of(IFEQ, IFNE) : dice.between(IFLT, IFLE);
        Consumer<Label> first = comparison(type, operands, branch);
        if (!dice.oneIn(5)) return first;
        Consumer<Label> second = test(usual, 0);
        if (dice.oneIn(2)) return first.andThen(second);
        return target -> {
            Label otherwise = new Label();
            first.accept(otherwise);
            second.accept(target);
            code.bind(otherwise);
        };
    }

    /** The branch is one of those that compare with zero. */
    Consumer<Label> comparison(Type type, Runnable operands, int branch) {
        int threeWay = type.equals(LONG_TYPE) ? LCMP
            : type.equals(FLOAT_TYPE) ? dice.of(FCMPL, FCMPG) : dice.of(DCMPL, DCMPG);
        return target -> {
            operands.run();
            if (!type.equals(INT_TYPE)) code.op(threeWay);
            code.jump(type.equals(INT_TYPE) ? branch + IF_ICMPEQ - IFEQ : branch, target);
        };
    }

    /** Plans a statement that runs unless the test jumps. */
    Runnable unless(Consumer<Label> test, Runnable statement) {
        return () -> {
            Label skip = new Label();
            test.accept(skip);
            statement.run();
            code.bind(skip);
        };
    }

    /** Plans a statement that folds one iteration into the result. */
    Runnable reduction(Local result, Type usual) {
        Type type = result.type();
        Runnable old = () -> code.load(result);
        Runnable store = () -> code.store(result);
        Runnable term = as(type, new Value(usual, plan(usual, dice.of(0, 0, 1, 1, 2))));
        Runnable add = op(type.getOpcode(IADD));
        return dice.<Runnable>choice("reduction")
            .add(6, () -> sequence(old, term, add, store))
            .add(3, () -> sequence(old, as(type, new Value(usual,
                sequence(element(usual), element(usual), op(usual.getOpcode(IMUL))))), add, store))
            .add(3, () -> sequence(dice.oneIn(4) ? sequence(term, old) : sequence(old, term), operator(type), store))
            .add(3, () -> sequence(old, term, extreme(type), store))
            .add(2, () -> unless(comparison(type, sequence(term, old), dice.between(IFLT, IFLE)),
                sequence(term, store)))
            .add(2, () -> unless(test(usual, 1), sequence(old, term, add, store)))
            .addIf(type.equals(INT_TYPE), 3, () -> unless(test(usual, 1), () -> code.increment(result, 1)))
            .addIf(type.equals(INT_TYPE), 1, () -> sequence(old, term, add, op(dice.of(I2B, I2C, I2S)), store))
            .addIf(isIntegral(type) || isAwkward, 3, () -> sequence(multiple(result), term, add, store))
            .addIf(isAwkward, 2, () -> unless(test(usual, 0), sequence(term, store)))
            .get();
    }

    /** The first half of a step of a polynomial hash. */
    private Runnable multiple(Local hash) {
        Type type = hash.type();
        Runnable old = () -> code.load(hash);
        if (isIntegral(type) && dice.oneIn(4)) {
            return sequence(old, number(INT_TYPE, dice.between(1, 9)), op(type.getOpcode(ISHL)), old,
                op(type.getOpcode(dice.of(IADD, ISUB))));
        }
        Runnable factor = dice.oneIn(2) ? number(type, 31) : dice.oneIn(2) ? constant(type) : invariant(type);
        return sequence(old, factor, op(type.getOpcode(IMUL)));
    }
}
