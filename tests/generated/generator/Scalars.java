package generator;

import static generator.Types.*;
import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Type.*;

import generator.Code.Local;
import java.util.List;
import java.util.stream.Stream;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;

/** Emits code that uses the same few values again and again, which random expressions seldom do. */
final class Scalars {
    private final Code code;

    Scalars(Code code) {
        this.code = code;
    }

    void emit() {
        code.scope(() -> code.dice.menu("scalars")
            .add(4, this::selections)
            .add(4, () -> relatedTests(operands(code.dice.oneIn(2) ? INT_TYPE : number(code.dice), 3), 3))
            .add(2, () -> relatedTypeTests(operands(code.dice.oneIn(2) ? NODE : ANY, 2), 3))
            .add(3, this::quotientAndRemainder)
            .add(2, this::bitIdioms)
            .addIf(code.affords(400), 3, this::crowd)
            .run());
    }

    private Local operand(Type type) {
        code.expressions.emit(type, code.dice.below(2));
        return code.declare(type, true);
    }

    private List<Local> operands(Type type, int count) {
        return Stream.generate(() -> operand(type)).limit(count).toList();
    }

    /** Pushes one of the operands, or something close to it that may have overflowed. */
    private void near(List<Local> operands) {
        Local operand = code.dice.of(operands);
        Type type = operand.type();
        code.load(operand);
        code.dice.menu("near")
            .add(10, () -> {})
            .add(3, () -> {
                code.push(code.dice.of(1, 1, -1, 2, Integer.MIN_VALUE));
                code.convert(INT_TYPE, type);
                code.op(type.getOpcode(IADD));
            })
            .add(1, () -> code.op(type.getOpcode(INEG)))
            .add(1, () -> {
                code.load(code.dice.of(operands));
                code.op(type.getOpcode(ISUB));
            })
            .run();
    }

    private void test(List<Local> operands, Label target) {
        Type type = operands.get(0).type();
        near(operands);
        if (code.dice.oneIn(4)) {
            code.push(code.dice.of(0, 0, 0, 1, -1, 4, Integer.MAX_VALUE, Integer.MIN_VALUE));
            code.convert(INT_TYPE, type);
        } else {
            near(operands);
        }
        code.conditions.compare(type, target);
    }

    /** Such as minimum, magnitude and clamp, and what only looks like them. */
    private void selections() {
        Dice dice = code.dice;
        List<Local> compared = operands(number(dice), 2);
        List<Local> chosen = dice.oneIn(3) ? operands(any(dice), 2) : compared;
        Local result = chosen.get(0);
        Runnable arm = isReference(result.type()) ? () -> code.load(dice.of(chosen)) : () -> near(chosen);
        for (int count = dice.between(1, 3); count > 0; count--) {
            code.either(target -> test(compared, target), arm, arm);
            code.store(dice.of(chosen));
        }
        chosen.forEach(code.statements::trace);
    }

    /** An outer test may decide an inner one. */
    private void relatedTests(List<Local> operands, int depth) {
        Runnable arm = () -> {
            if (depth > 0 && code.affords(20) && !code.dice.oneIn(3)) {
                relatedTests(operands, depth - 1);
            } else {
                near(operands);
                code.expressions.constant(operands.get(0).type());
                code.expressions.combine(operands.get(0).type());
                code.trace(operands.get(0).type());
            }
        };
        code.either(target -> test(operands, target), arm, arm);
    }

    private void relatedTypeTests(List<Local> operands, int depth) {
        Dice dice = code.dice;
        Runnable arm = () -> {
            if (depth > 0 && code.affords(20) && !dice.oneIn(3)) {
                relatedTypeTests(operands, depth - 1);
            } else {
                code.push(dice.below(1000));
                code.trace(INT_TYPE);
            }
        };
        code.either(target -> {
            code.load(dice.of(operands));
            dice.menu("type test")
                .add(4, () -> {
                    code.out.visitTypeInsn(INSTANCEOF, dice.of(Expressions.TESTED_CLASSES));
                    code.jump(dice.of(IFEQ, IFNE), target);
                })
                .add(2, () -> code.jump(dice.of(IFNULL, IFNONNULL), target))
                .add(1, () -> {
                    code.load(dice.of(operands));
                    code.jump(dice.of(IF_ACMPEQ, IF_ACMPNE), target);
                })
                .run();
        }, arm, arm);
    }

    private void quotientAndRemainder() {
        Dice dice = code.dice;
        Type type = dice.oneIn(2) ? INT_TYPE : LONG_TYPE;
        Local dividend = operand(type);
        long power = 1L << dice.below(32 * type.getSize());
        long magnitude = dice.oneIn(2) ? power + dice.of(0, 0, 1, -1) : dice.below(1000);
        long divisor = dice.oneIn(4) ? -magnitude : magnitude;
        for (int count = dice.between(2, 3); count > 0; count--) {
            code.load(dividend);
            code.push(type, divisor);
            if (dice.oneIn(5)) code.invokeMath(dice.oneIn(2) ? "floorDiv" : "floorMod", type, type);
            else code.op(type.getOpcode(dice.of(IDIV, IREM)));
            if (dice.oneIn(4)) {
                code.push(type, dice.of(0, 0, 1, -1));
                code.either(target -> code.conditions.compare(type, target),
                    () -> code.push(type, 1), () -> code.push(type, 0));
            }
            code.trace(type);
        }
    }

    /** Such as {@code x & -x}, {@code x & x - 1} and {@code x & ~y}, and what only looks like them. */
    private void bitIdioms() {
        Dice dice = code.dice;
        Type type = dice.oneIn(2) ? INT_TYPE : LONG_TYPE;
        List<Local> operands = operands(type, dice.of(1, 1, 2));
        int count = dice.between(1, 2);
        for (int n = 0; n <= count; n++) code.load(dice.of(operands));
        if (dice.oneIn(2)) {
            code.op(type.getOpcode(INEG));
        } else {
            code.push(type, dice.of(-1, -1, -1, 1));
            code.op(type.getOpcode(dice.of(IADD, IXOR)));
        }
        for (int n = 0; n < count; n++) {
            if (type.equals(INT_TYPE) && dice.oneIn(3)) code.op(SWAP);
            code.op(type.getOpcode(n == 0 && !dice.oneIn(5) ? IAND : dice.of(ISUB, IXOR, IOR)));
        }
        code.trace(type);
    }

    /** More values than there are registers stay alive round a loop, and across whatever it calls. */
    private void crowd() {
        Dice dice = code.dice;
        List<Type> types = Stream.generate(() -> dice.of(List.of(INT_TYPE, LONG_TYPE, DOUBLE_TYPE, any(dice))))
            .limit(dice.between(1, 4)).toList();
        List<Local> crowd = Stream.generate(() -> operand(dice.of(types))).limit(dice.between(10, 36)).toList();
        code.loops.times(dice.between(2, 5), counter -> {
            for (Local local : crowd) {
                if (dice.oneIn(3)) continue;
                code.load(dice.of(crowd.stream().filter(other -> other.type().equals(local.type())).toList()));
                if (!isReference(local.type()) && !dice.oneIn(4)) {
                    code.load(local);
                    code.op(local.type().getOpcode(dice.of(IADD, ISUB)));
                }
                code.store(local);
                if (dice.oneIn(12)) code.statements.block(0);
            }
        });
        crowd.forEach(code.statements::trace);
    }
}
