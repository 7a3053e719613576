package generator;

import static generator.Types.*;
import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Type.*;

import java.lang.invoke.LambdaMetafactory;
import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;

/** Emits lambdas and method references, and hands them to helpers that see many classes, but few from each caller. */
final class Lambdas {
    static final Callee APPLY = new Callee(INVOKEINTERFACE, "world/Op", "apply", "(I)I", Program.VIRTUAL_BUDGET / 2);

    private static final Type FUNCTION = getType("(I)I");
    private static final Handle METAFACTORY = Arrays.stream(LambdaMetafactory.class.getMethods())
        .filter(method -> method.getName().equals("metafactory"))
        .map(method -> handle("java/lang/invoke/LambdaMetafactory", method.getName(), getMethodDescriptor(method)))
        .findAny().orElseThrow();
    private static final List<Callee> TAKING_OPS = List.of(
        new Callee(INVOKESTATIC, HELPERS, "thrice", "(Lworld/Op;I)I", 3 * APPLY.cost()),
        new Callee(INVOKESTATIC, HELPERS, "composed", "(Lworld/Op;Lworld/Op;I)I", 2 * APPLY.cost()),
        new Callee(INVOKESTATIC, HELPERS, "replaceSome", "(Lworld/Op;[I)I", 3 * APPLY.cost()));

    private final Code code;

    Lambdas(Code code) {
        this.code = code;
    }

    static Handle handle(String owner, String name, String descriptor) {
        return new Handle(H_INVOKESTATIC, owner, name, descriptor, false);
    }

    /** A node's own methods must not call an Op, which may be that node. */
    boolean isPossible() {
        return code.callees.contains(APPLY) && code.affords(3 * APPLY.cost());
    }

    /** Replaces the captured values on the stack with an Op. */
    void capture(Handle target, Type... captured) {
        code.out.visitInvokeDynamicInsn(
            "apply", getMethodDescriptor(OP, captured), METAFACTORY, FUNCTION, target, FUNCTION);
    }

    void callHelper() {
        Callee helper = code.dice.of(TAKING_OPS);
        for (Type parameter : getArgumentTypes(helper.descriptor())) {
            if (parameter.equals(OP)) op();
            else code.expressions.emit(parameter, 0);
        }
        code.invoke(helper);
        code.statements.consume(INT_TYPE);
    }

    private void op() {
        Dice dice = code.dice;
        dice.menu("op")
            .add(3, () -> code.expressions.emit(OP, 1))
            .add(2, () -> code.expressions.newObject(NODE, 0))
            .add(2, () -> capture(handle("java/lang/Integer", dice.of(List.of("bitCount", "reverseBytes")), "(I)I")))
            .add(2, () -> {
                code.expressions.emit(INT_TYPE, 0);
                capture(handle("java/lang/Math", dice.of(List.of("max", "floorMod", "addExact")), "(II)I"), INT_TYPE);
            })
            .add(3, () -> {
                code.expressions.emit(CELL, 1);
                capture(handle(HELPERS, "addTo", "(Lworld/Cell;I)I"), CELL);
            })
            .add(2, () -> {
                code.expressions.emit(NODE, 1);
                code.op(DUP);
                code.invokeStatic("java/util/Objects", "requireNonNull", getMethodDescriptor(ANY, ANY));
                code.op(POP);
                capture(new Handle(H_INVOKEVIRTUAL, NODE.getInternalName(), "apply", "(I)I", false), NODE);
            })
            .run();
    }
}
