package generator;

import static generator.Types.*;
import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Type.*;

import java.util.List;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import runner.Inputs;

/** Emits code that either jumps to a label or falls through. */
final class Conditions {
    private final Code code;

    Conditions(Code code) {
        this.code = code;
    }

    void jump(Label target, int depth) {
        Dice dice = code.dice;
        Expressions expressions = code.expressions;
        int below = depth - 1;
        dice.menu("condition")
            .add(6, () -> {
                expressions.emit(INT_TYPE, below);
                expressions.emit(INT_TYPE, below);
                code.jump(dice.between(IF_ICMPEQ, IF_ICMPLE), target);
            })
            .add(4, () -> {
                expressions.emit(INT_TYPE, below);
                code.jump(dice.between(IFEQ, IFLE), target);
            })
            .add(3, () -> {
                expressions.truth(below);
                code.jump(dice.of(IFEQ, IFNE), target);
            })
            .add(3, () -> nearTheEndOfARange(target, below))
            .add(4, () -> {
                expressions.threeWayComparison(below);
                code.jump(dice.between(IFEQ, IFLE), target);
            })
            .add(2, () -> {
                expressions.emit(reference(dice), below);
                code.jump(dice.of(IFNULL, IFNONNULL), target);
            })
            .add(2, () -> {
                Type type = dice.of(List.of(NODE, CELL, INTS));
                expressions.emit(type, below);
                expressions.emit(type, below);
                code.jump(dice.of(IF_ACMPEQ, IF_ACMPNE), target);
            })
            .add(3, () -> byRound(target, dice.oneIn(2)))
            .addIf(depth > 0, 2, () -> {
                Label otherwise = new Label();
                jump(dice.oneIn(2) ? target : otherwise, below);
                jump(target, below);
                code.bind(otherwise);
            })
            .run();
    }

    /** Pops two numbers, and compares them in any way. */
    void compare(Type type, Label target) {
        if (type.equals(LONG_TYPE)) code.op(LCMP);
        if (type.equals(FLOAT_TYPE)) code.op(code.dice.of(FCMPL, FCMPG));
        if (type.equals(DOUBLE_TYPE)) code.op(code.dice.of(DCMPL, DCMPG));
        int first = type.equals(INT_TYPE) ? IF_ICMPEQ : IFEQ;
        code.jump(first + code.dice.between(0, IFLE - IFEQ), target);
    }

    /** Goes one way until the method has long been compiled. */
    void byRound(Label target, boolean usuallyJumps) {
        code.getStatic("round", INT_TYPE);
        code.push(code.dice.between(Inputs.TAME_ROUNDS / 2, Inputs.ROUNDS - 1));
        int whenRare = code.dice.of(IF_ICMPEQ, IF_ICMPGE);
        code.jump(usuallyJumps ? negation(whenRare) : whenRare, target);
    }

    static int negation(int branch) {
        return (branch - IFEQ) % 2 == 0 ? branch + 1 : branch - 1;
    }

    private void nearTheEndOfARange(Label target, int depth) {
        int highest = code.expressions.bounded(depth);
        code.push((code.dice.oneIn(4) ? 0 : highest) + code.dice.between(-1, 1));
        code.jump(code.dice.between(IF_ICMPEQ, IF_ICMPLE), target);
    }
}
