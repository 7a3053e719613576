package generator;

import static generator.Types.*;
import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Type.*;

import generator.Code.Context;
import generator.Code.Local;
import generator.Code.Place;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.objectweb.asm.Type;
import runner.Inputs;
import world.World;

/** Emits code that pushes one value. */
final class Expressions {
    static final List<String> TESTED_CLASSES = List.of(
        "world/Node", "world/Op", "world/Sub0", "world/Sub1", "world/Sub2", "java/lang/Integer", "java/lang/Object",
        "java/lang/Cloneable", "[I", "[Ljava/lang/Object;", "[Lworld/Op;");

    private final Code code;
    // No loop may run while an object on the stack waits for its constructor.
    private boolean isConstructing;

    Expressions(Code code) {
        this.code = code;
    }

    void emit(Type declared, int depth) {
        Type type = onStack(declared);
        if (depth <= 0 || !code.affords(0)) {
            leaf(type);
            return;
        }
        int below = depth - 1;
        Local assignable = code.findAssignable(type);
        List<Callee> callees = code.callees.stream()
            .filter(callee -> callee.result().equals(type) && code.affords(callee.cost()))
            .toList();
        code.dice.menu("expression")
            .add(6, () -> leaf(type))
            .add(isReference(type) ? 5 : 20, () -> {
                if (isReference(type)) object(type, below);
                else arithmetic(type, below);
            })
            .add(6, () -> code.places.load(code.places.choose(type, below)))
            .add(3, () -> conditional(type, below))
            .addIf(!callees.isEmpty(), 5, () -> call(code.dice.of(callees), below))
            .addIf(assignable != null, 2, () -> {
                emit(type, below);
                code.duplicate(type, 0);
                code.store(assignable);
            })
            .add(1, () -> {
                Place place = code.places.choose(type, below);
                place.address().run();
                emit(type, below);
                code.duplicate(type, place.slots());
                place.store().run();
            })
            .addIf(code.context.hasEmptyStack() && !isConstructing, 1, () -> {
                emit(type, below);
                code.scope(new Context(List.of(), false, code.context.mayReturn(), code.context.repeats()),
                    () -> code.statements.emit(1));
            })
            .run();
    }

    private void leaf(Type type) {
        Local local = code.find(type);
        String finalField = Places.finalFieldOf(type);
        if (local != null && !code.dice.oneIn(5)) code.load(local);
        else if (finalField != null && code.dice.oneIn(6)) code.getStatic(finalField, type);
        else if (!isReference(type)) constant(type);
        else if (code.dice.oneIn(40)) code.op(ACONST_NULL);
        else code.getStatic(Places.staticFieldOf(type), type);
    }

    long integer(Type type) {
        Dice dice = code.dice;
        if (dice.oneIn(6)) return dice.bits();
        if (type.equals(INT_TYPE) || dice.oneIn(2)) return dice.of(Inputs.INTS);
        return Inputs.LONGS[dice.below(Inputs.LONGS.length)];
    }

    void constant(Type type) {
        double value = Inputs.DOUBLES[code.dice.below(Inputs.DOUBLES.length)];
        if (type.equals(INT_TYPE) || type.equals(LONG_TYPE)) code.push(type, integer(type));
        else if (code.dice.oneIn(4)) code.op(type.equals(FLOAT_TYPE) ? FCONST_0 + code.dice.below(3) : DCONST_1);
        else code.out.visitLdcInsn(type.equals(FLOAT_TYPE) ? (Object) (float) value : (Object) value);
    }

    private void conditional(Type type, int depth) {
        int armDepth = code.dice.oneIn(2) ? 0 : depth; // bare operands make a conditional move
        either(depth, () -> emit(type, armDepth), () -> emit(type, armDepth));
    }

    private void either(int depth, Runnable first, Runnable second) {
        code.either(otherwise -> code.conditions.jump(otherwise, depth), first, second);
    }

    void call(Callee callee, int depth) {
        if (callee.opcode() != INVOKESTATIC) emit(getObjectType(callee.owner()), depth);
        for (Type parameter : getArgumentTypes(callee.descriptor())) emit(parameter, code.dice.oneIn(2) ? 0 : depth);
        code.invoke(callee);
    }

    // --- Numbers ---

    private void arithmetic(Type type, int depth) {
        Dice dice = code.dice;
        boolean isInt = type.equals(INT_TYPE);
        boolean isIntegral = isIntegral(type);
        Local counter = code.findAssignable(INT_TYPE);
        dice.menu("arithmetic")
            .add(20, () -> {
                emit(type, depth);
                emit(type, depth);
                combine(type);
            })
            .addIf(isIntegral, 5, () -> divide(type, depth))
            .addIf(isIntegral, 4, () -> {
                emit(type, depth);
                emit(INT_TYPE, dice.oneIn(2) ? 0 : depth);
                code.op(type.getOpcode(dice.of(ISHL, ISHR, IUSHR)));
            })
            .add(1, () -> {
                emit(type, depth);
                code.op(type.getOpcode(INEG));
            })
            .add(5, () -> {
                Type source = dice.of(NUMBERS);
                emit(source, depth);
                code.convert(source, type);
                if (isInt && source.equals(INT_TYPE)) code.op(dice.of(I2B, I2C, I2S));
            })
            .add(4, () -> call(Library.pure(dice, type), depth))
            .add(1, () -> shuffle(type, depth))
            .addIf(isInt, 3, () -> {
                bounded(depth);
                if (dice.oneIn(3)) code.op(dice.of(I2B, I2C, I2S));
            })
            .addIf(isInt, 2, () -> truth(depth))
            .addIf(isInt, 1, () -> threeWayComparison(depth))
            .addIf(isInt, 1, () -> {
                emit(dice.of(ARRAYS), depth);
                code.op(ARRAYLENGTH);
            })
            .addIf(isInt, 1, () -> {
                emit(INT_TYPE, depth);
                box();
                code.invoke(new Callee(INVOKEVIRTUAL, "java/lang/Integer", "intValue", "()I", 3));
            })
            .addIf(isInt && counter != null, 2, () -> {
                code.load(counter);
                code.increment(counter, dice.of(1, 1, -1, 100, -30000));
            })
            .run();
    }

    /** Replaces two numbers with one, and throws nothing. */
    void combine(Type type) {
        code.op(type.getOpcode(isIntegral(type)
            ? code.dice.of(IADD, IADD, ISUB, ISUB, IMUL, IAND, IOR, IXOR)
            : code.dice.of(IADD, IADD, ISUB, ISUB, IMUL, IMUL, IDIV, IREM)));
    }

    private void divide(Type type, int depth) {
        if (type.equals(INT_TYPE) && code.dice.oneIn(4)) bounded(depth);
        else emit(type, depth);
        if (code.dice.oneIn(3)) {
            emit(type, depth);
            if (!code.dice.oneIn(4)) {
                code.push(type, 1);
                code.op(type.getOpcode(IOR));
            }
        } else {
            code.push(type, integer(type));
        }
        code.op(type.getOpcode(code.dice.of(IDIV, IREM)));
    }

    /** Pushes an int whose range a compiler can work out, and returns roughly the top of that range. */
    int bounded(int depth) {
        Dice dice = code.dice;
        emit(INT_TYPE, depth);
        int highest = dice.of(1, 3, 7, 15, 127, 128, 255, 32767, 65535, 1 << 30, Integer.MAX_VALUE);
        code.push(highest);
        code.op(IAND);
        for (int steps = dice.below(3); steps > 0; steps--) {
            int opcode = dice.of(IADD, IADD, ISUB, IMUL, IOR, IXOR, ISHL, ISHR, IUSHR, IDIV, IREM);
            int operand = dice.of(1, 1, 2, 3, 4, 10, 128, -1, -3, 1 << 30);
            code.push(operand);
            code.op(opcode);
            highest = switch (opcode) {
                case IADD -> highest + operand;
                case ISUB -> highest - operand;
                case IMUL -> highest * operand;
                case ISHL -> highest << operand;
                case ISHR, IUSHR -> highest >>> operand;
                case IDIV -> highest / operand;
                case IREM -> Math.abs(operand) - 1;
                default -> highest | operand;
            };
        }
        return highest;
    }

    /** Pushes 0 or 1, mostly. */
    void truth(int depth) {
        Dice dice = code.dice;
        List<Callee> tests = code.callees.stream()
            .filter(callee -> callee.descriptor().endsWith(")Z") && code.affords(callee.cost()))
            .toList();
        dice.menu("truth")
            .addIf(depth >= 0, 2, () -> either(depth, () -> code.push(1), () -> code.push(0)))
            .addIf(depth >= 0 && !tests.isEmpty(), 4, () -> call(dice.of(tests), depth))
            .add(2, () -> {
                emit(dice.of(List.of(NODE, NODE, CELL, ANY, OP, NODES)), depth);
                code.out.visitTypeInsn(INSTANCEOF, dice.of(TESTED_CLASSES));
            })
            .run();
    }

    void threeWayComparison(int depth) {
        int opcode = code.dice.of(LCMP, LCMP, FCMPL, FCMPG, DCMPL, DCMPG);
        Type type = opcode == LCMP ? LONG_TYPE : opcode <= FCMPG ? FLOAT_TYPE : DOUBLE_TYPE;
        emit(type, depth);
        emit(type, depth);
        code.op(opcode);
    }

    /** Piles up numbers, at times more than there are registers, stirs them with the dup family, and adds up. */
    private void shuffle(Type type, int depth) {
        Dice dice = code.dice;
        List<Type> stack = new ArrayList<>();
        int count = dice.oneIn(5) ? dice.between(12, 24) : dice.between(2, 4);
        Type usual = dice.of(NUMBERS);
        while (stack.size() < count) {
            stack.add(dice.oneIn(count) ? number(dice) : usual);
            emit(stack.get(stack.size() - 1), Math.min(depth, 1));
        }
        for (int tries = dice.between(1, 6); tries > 0; tries--) stir(stack);
        Type top = stack.remove(stack.size() - 1);
        while (!stack.isEmpty()) {
            code.convert(top, stack.get(stack.size() - 1));
            top = stack.remove(stack.size() - 1);
            combine(top);
        }
        code.convert(top, type);
    }

    private void stir(List<Type> stack) {
        int size = stack.size();
        int copiedSlots = code.dice.between(1, 2);
        int skippedSlots = code.dice.below(3);
        int firstCopied = indexAtDepth(stack, copiedSlots);
        int destination = indexAtDepth(stack, copiedSlots + skippedSlots);
        if (code.dice.oneIn(4) && indexAtDepth(stack, 2) == size - 2) {
            code.op(SWAP);
            Collections.swap(stack, size - 1, size - 2);
        } else if (firstCopied >= 0 && destination >= 0) {
            code.op((copiedSlots == 1 ? DUP : DUP2) + skippedSlots);
            stack.addAll(destination, List.copyOf(stack.subList(firstCopied, size)));
        }
    }

    /** The value that starts so many slots below the top, or -1 if none does. */
    private static int indexAtDepth(List<Type> stack, int slots) {
        int index = stack.size();
        while (slots > 0 && index > 0) slots -= stack.get(--index).getSize();
        return slots == 0 ? index : -1;
    }

    // --- Objects ---

    private void object(Type type, int depth) {
        Dice dice = code.dice;
        dice.menu("object")
            .addIf(type.equals(NODE) || type.equals(CELL), 8, () -> newObject(type, depth))
            .addIf(isArray(type), 6, () -> newArray(type, depth))
            .addIf(isArray(type), 1, () -> {
                emit(type, depth);
                code.out.visitTypeInsn(CHECKCAST, type.getInternalName());
                code.invoke(new Callee(INVOKEVIRTUAL, type.getInternalName(), "clone", "()Ljava/lang/Object;", 20));
                code.out.visitTypeInsn(CHECKCAST, type.getInternalName());
            })
            .addIf(type.equals(NODE), 3, () -> {
                emit(dice.of(List.of(NODE, NODE, ANY, OP)), depth);
                code.out.visitTypeInsn(CHECKCAST, dice.oneIn(8) ? SUBCLASS_PREFIX + 0 : type.getInternalName());
            })
            .addIf(type.equals(OP), 4, () -> emit(NODE, depth))
            .addIf(type.equals(ANY), 6, () -> emit(dice.oneIn(2) ? NODE : reference(dice), depth))
            .addIf(type.equals(ANY), 1, () -> {
                emit(INT_TYPE, depth);
                box();
            })
            .run();
    }

    private void box() {
        code.invokeStatic("java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;");
    }

    /** The last subclass is left to {@link World}, so that it is loaded late. */
    void newObject(Type type, int depth) {
        boolean isSubclass = type.equals(NODE) && code.dice.oneIn(4);
        String name = isSubclass ? SUBCLASS_PREFIX + code.dice.below(World.SUBCLASSES - 1) : type.getInternalName();
        boolean wasConstructing = isConstructing;
        isConstructing = true;
        code.out.visitTypeInsn(NEW, name);
        code.op(DUP);
        emit(INT_TYPE, depth);
        emit(type, depth);
        code.invoke(new Callee(INVOKESPECIAL, name, "<init>", getMethodDescriptor(VOID_TYPE, INT_TYPE, type), 15));
        isConstructing = wasConstructing;
    }

    private void newArray(Type type, int depth) {
        if (code.dice.oneIn(2)) {
            code.push(Inputs.USUAL_LENGTH);
        } else {
            emit(INT_TYPE, depth);
            code.push(4);
            code.op(IREM);
            code.push(code.dice.oneIn(10) ? 0 : Inputs.USUAL_LENGTH);
            code.op(IADD);
        }
        if (isArray(componentOf(type))) {
            code.push(Inputs.USUAL_LENGTH);
            code.out.visitMultiANewArrayInsn(type.getDescriptor(), 2);
            code.cost += 200 * code.context.repeats();
        } else {
            allocate(type);
        }
    }

    /** Takes the length from the stack. */
    void allocate(Type array) {
        Type component = componentOf(array);
        if (component.equals(NODE) && code.dice.oneIn(4)) code.out.visitTypeInsn(ANEWARRAY, SUBCLASS_PREFIX + 0);
        else if (isReference(component)) code.out.visitTypeInsn(ANEWARRAY, component.getInternalName());
        else code.out.visitIntInsn(NEWARRAY, T_BOOLEAN + "ZCFDBSIJ".indexOf(component.getDescriptor()));
    }
}
