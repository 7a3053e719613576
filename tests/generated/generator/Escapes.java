package generator;

import static generator.Types.*;
import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Type.*;

import generator.Code.Local;
import generator.Code.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;

/**
 * Emits objects, arrays, boxes and exceptions that need not be allocated, because they escape late or never. Guards
 * fail and rare paths are taken while they are alive, so the VM must make them after all, with the right identities.
 */
final class Escapes {
    private static final Type EXCEPTION = getType(RuntimeException.class);
    private static final List<Type> BOXED = List.of(
        INT_TYPE, INT_TYPE, INT_TYPE, LONG_TYPE, LONG_TYPE, DOUBLE_TYPE, FLOAT_TYPE, CHAR_TYPE, SHORT_TYPE, BYTE_TYPE,
        BOOLEAN_TYPE);
    private static final Map<Type, String> BOXES = Map.of(
        INT_TYPE, "Integer", LONG_TYPE, "Long", DOUBLE_TYPE, "Double", FLOAT_TYPE, "Float", CHAR_TYPE, "Character",
        SHORT_TYPE, "Short", BYTE_TYPE, "Byte", BOOLEAN_TYPE, "Boolean");

    private final Code code;

    Escapes(Code code) {
        this.code = code;
    }

    void emit(int nesting) {
        code.scope(() -> code.dice.menu("escape")
            .add(8, () -> objects(nesting))
            .add(4, () -> boxes(nesting))
            .add(3, () -> smallArray(nesting))
            .add(2, this::varargs)
            .addIf(code.context.hasEmptyStack(), 3, () -> caughtException(nesting))
            .run());
    }

    /** Emits a few of these steps, each of which may be in a branch, on a rare path or in a loop. */
    private void stir(int nesting, Runnable step) {
        Dice dice = code.dice;
        for (int count = dice.between(1, 4); count > 0; count--) {
            boolean nests = nesting >= 0 && code.affords(20);
            Runnable inner = () -> stir(nesting - 1, step);
            code.startLine();
            dice.menu("stir")
                .add(10, step)
                .add(2, () -> code.statements.block(0))
                .add(3, () -> code.statements.rarely(step))
                .add(3, () -> code.either(target -> code.conditions.jump(target, 1), step, step))
                .addIf(nests && code.affords(100), 3, () -> code.loops.fewTimes(inner))
                .addIf(nests && code.context.hasEmptyStack(), 1, () -> code.statements.tryCatch(inner, 0))
                .run();
        }
    }

    private void escape(Local local) {
        code.load(local);
        code.putStatic("any", ANY);
    }

    private void traceIdentity(Local local, List<Local> others) {
        code.load(local);
        if (code.dice.oneIn(4)) code.getStatic("any", ANY);
        else code.load(code.dice.of(others));
        code.either(target -> code.jump(IF_ACMPNE, target), () -> code.push(1), () -> code.push(0));
        code.trace(INT_TYPE);
    }

    // --- Objects ---

    private void objects(int nesting) {
        Dice dice = code.dice;
        Type type = dice.oneIn(4) ? NODE : CELL;
        List<Local> objects = new ArrayList<>();
        for (int count = dice.between(1, 3); count > 0; count--) {
            allocate(type, objects);
            objects.add(code.declare(type, true));
        }
        stir(nesting, () -> objectStep(objects, true));
        for (Local object : objects) {
            code.places.load(code.places.field(object, "i"));
            code.trace(INT_TYPE);
            if (dice.oneIn(3)) code.statements.rarely(() -> code.statements.trace(object));
        }
    }

    /** Its fields come from the others, if there are any. */
    private void allocate(Type type, List<Local> others) {
        Dice dice = code.dice;
        code.out.visitTypeInsn(NEW, type.getInternalName());
        code.op(DUP);
        code.expressions.emit(INT_TYPE, 0);
        if (!others.isEmpty()) {
            code.places.load(code.places.field(dice.of(others), "i"));
            code.op(IADD);
        }
        if (others.isEmpty() || dice.oneIn(2)) code.op(ACONST_NULL);
        else code.load(dice.of(others));
        String descriptor = getMethodDescriptor(VOID_TYPE, INT_TYPE, type);
        code.invoke(new Callee(INVOKESPECIAL, type.getInternalName(), "<init>", descriptor, 15));
    }

    private void objectStep(List<Local> objects, boolean mayLock) {
        Dice dice = code.dice;
        Local object = dice.of(objects);
        Local other = dice.of(objects);
        Type type = object.type();
        dice.menu("object step")
            .add(6, () -> {
                List<String> names = type.equals(CELL) ? List.of("i", "i", "b", "d") : List.of("i", "c", "j", "f", "v");
                Place field = code.places.field(object, dice.of(names));
                code.statements.accumulate(field, () -> code.expressions.emit(field.type(), 1));
            })
            .add(4, () -> code.places.store(code.places.field(object, "next"), () -> code.load(other)))
            .add(4, () -> {
                allocate(type, objects);
                code.store(object);
            })
            .add(2, () -> {
                code.load(object);
                code.load(other);
                code.store(object);
                code.store(other);
            })
            .add(2, () -> {
                if (dice.oneIn(2)) code.load(other);
                else if (dice.oneIn(2) && type.equals(NODE)) code.getStatic("FINAL_NODE", type);
                else code.getStatic(Places.staticFieldOf(type), type);
                code.store(object);
            })
            .add(2, () -> followLink(other, object))
            .add(2, () -> traceIdentity(object, objects))
            .add(1, () -> escape(object))
            .add(2, () -> code.statements.rarely(() -> escape(object)))
            .addIf(mayLock && code.context.hasEmptyStack(), 5, () -> {
                for (int count = dice.of(1, 1, 2, 3); count > 0; count--) locked(object, objects);
            })
            .run();
    }

    private void followLink(Local from, Local to) {
        Label end = new Label();
        Place next = code.places.field(from, "next");
        code.places.load(next);
        code.jump(IFNULL, end);
        code.places.load(next);
        code.store(to);
        code.bind(end);
    }

    /** Several in a row may be merged into one. */
    private void locked(Local object, List<Local> objects) {
        Consumer<Local> traceOwnership = lock -> code.statements.rarely(() -> {
            code.load(lock);
            code.invokeStatic("java/lang/Thread", "holdsLock", "(Ljava/lang/Object;)Z");
            code.trace(INT_TYPE);
        });
        code.load(object);
        code.statements.synchronizedOn(object.type(), () -> {
            objectStep(objects, code.dice.oneIn(2) && code.affords(50));
            if (code.dice.oneIn(2)) traceOwnership.accept(code.dice.of(objects));
            if (code.dice.oneIn(3)) code.statements.block(0);
        });
        if (code.dice.oneIn(3)) traceOwnership.accept(object);
    }

    // --- Boxes ---

    private static Type boxOf(Type primitive) {
        return getObjectType("java/lang/" + BOXES.get(primitive));
    }

    private void box(Type primitive) {
        code.narrow(primitive);
        Type box = boxOf(primitive);
        code.invokeStatic(box.getInternalName(), "valueOf", getMethodDescriptor(box, primitive));
    }

    private void unbox(Local box, Type primitive) {
        code.load(box);
        code.invoke(new Callee(INVOKEVIRTUAL, box.type().getInternalName(), primitive.getClassName() + "Value",
            getMethodDescriptor(primitive), 3));
    }

    /** Often at an end of the cache, where equal boxes stop being identical. */
    private void newBox(Type primitive) {
        if (code.dice.oneIn(3)) {
            code.expressions.emit(primitive, 1);
        } else {
            code.expressions.emit(INT_TYPE, 0);
            code.op(ICONST_3, IAND);
            code.push(code.dice.of(0, 124, 126, -130, 1000));
            code.op(IADD);
            code.convert(INT_TYPE, onStack(primitive));
        }
        box(primitive);
    }

    private void boxes(int nesting) {
        Type primitive = code.dice.of(BOXED);
        newBox(primitive);
        Local first = code.declare(boxOf(primitive), true);
        unbox(first, primitive);
        box(primitive);
        List<Local> boxes = List.of(first, code.declare(first.type(), true));
        stir(nesting, () -> boxStep(boxes, primitive));
        if (code.dice.oneIn(2)) traceIdentity(first, boxes.subList(1, 2));
        for (Local box : boxes) {
            unbox(box, primitive);
            code.trace(onStack(primitive));
        }
    }

    private void boxStep(List<Local> boxes, Type primitive) {
        Dice dice = code.dice;
        Local box = dice.of(boxes);
        Local other = dice.of(boxes);
        Type type = onStack(primitive);
        dice.menu("box step")
            .add(6, () -> {
                unbox(other, primitive);
                code.push(dice.of(0, 1, 1, -1));
                code.convert(INT_TYPE, type);
                code.op(type.getOpcode(IADD));
                box(primitive);
                code.store(box);
            })
            .add(2, () -> {
                newBox(primitive);
                code.store(box);
            })
            .add(3, () -> {
                code.load(other);
                code.store(box);
            })
            .add(4, () -> traceIdentity(box, boxes))
            .add(1, () -> {
                code.load(box);
                code.load(other);
                code.invoke(new Callee(INVOKEVIRTUAL, "java/lang/Object", "equals", "(Ljava/lang/Object;)Z", 10));
                code.trace(INT_TYPE);
            })
            .add(2, () -> code.statements.rarely(() -> escape(box)))
            .add(1, () -> code.statements.rarely(() -> {
                code.op(ACONST_NULL);
                code.out.visitTypeInsn(CHECKCAST, box.type().getInternalName());
                code.store(box);
            }))
            .run();
    }

    // --- Arrays ---

    private void smallArray(int nesting) {
        Dice dice = code.dice;
        Type type = dice.oneIn(4) ? NODES : dice.of(NUMBER_ARRAYS);
        int length = dice.of(1, 2, 2, 3, 4, 8);
        code.push(length);
        code.expressions.allocate(type);
        Local array = code.declare(type, true);
        code.locals.remove(array); // others would overrun it
        stir(nesting, () -> arrayStep(array, length));
        code.places.load(elementOf(array, () -> code.push(dice.below(length))));
        code.trace(onStack(componentOf(type)));
    }

    private Place elementOf(Local array, Runnable index) {
        return code.places.element(array.type(), () -> code.load(array), index);
    }

    private void update(Place element) {
        if (isReference(element.type())) code.places.store(element, () -> allocate(NODE, List.of()));
        else code.statements.accumulate(element, () -> code.expressions.emit(element.type(), 1));
    }

    private void arrayStep(Local array, int length) {
        Dice dice = code.dice;
        int index = dice.below(length);
        Place element = elementOf(array, () -> code.push(index));
        dice.menu("array step")
            .add(6, () -> update(element))
            .add(3, () -> code.places.store(elementOf(array, () -> code.push(dice.below(length))),
                () -> code.places.load(element)))
            .add(2, () -> update(elementOf(array,
                () -> code.pushVariants(INT_TYPE, index, 0, length - 1, dice.of(index, length, -1)))))
            .addIf(code.affords(100), 3, () -> code.loops.times(length, counter -> {
                update(elementOf(array, () -> code.load(counter)));
            }))
            .add(1, () -> {
                code.load(array);
                String name = array.type().getInternalName();
                code.invoke(new Callee(INVOKEVIRTUAL, name, "clone", "()Ljava/lang/Object;", 20));
                code.out.visitTypeInsn(CHECKCAST, name);
                code.store(array);
            })
            .add(2, () -> code.statements.rarely(() -> escape(array)))
            .run();
    }

    private void varargs() {
        Dice dice = code.dice;
        boolean isBoxed = dice.oneIn(2);
        Type array = isBoxed ? arrayOf(ANY) : INTS;
        int count = dice.below(5);
        code.push(count);
        code.expressions.allocate(array);
        for (int n = 0; n < count; n++) {
            code.op(DUP);
            code.push(n);
            if (!isBoxed) code.expressions.emit(INT_TYPE, 1);
            else if (dice.oneIn(3)) allocate(CELL, List.of());
            else newBox(dice.of(BOXED));
            code.op(isBoxed ? AASTORE : IASTORE);
        }
        code.invoke(new Callee(INVOKESTATIC, HELPERS, "sum", getMethodDescriptor(INT_TYPE, array), 20 * count));
        code.statements.consume(INT_TYPE);
    }

    // --- Exceptions ---

    /** It is thrown often, and its message and stack trace are wanted late or never. */
    private void caughtException(int nesting) {
        Dice dice = code.dice;
        Label start = code.here();
        if (dice.oneIn(3)) code.statements.block(nesting);
        for (int count = dice.between(1, 2); count > 0; count--) oftenThrow();
        Label end = code.here();
        Label after = new Label();
        code.jump(GOTO, after);
        code.out.visitTryCatchBlock(start, end, code.here(), EXCEPTION.getInternalName());
        Local exception = code.declare(EXCEPTION, true);
        code.locals.remove(exception);
        code.statements.block(0);
        if (dice.oneIn(2)) {
            code.statements.rarely(() -> {
                code.load(exception);
                if (dice.oneIn(3)) {
                    code.op(ATHROW);
                } else {
                    code.invokeStatic(HELPERS, "read", getMethodDescriptor(INT_TYPE, EXCEPTION));
                    code.trace(INT_TYPE);
                }
            });
        }
        code.bind(after);
    }

    private void oftenThrow() {
        code.startLine();
        code.expressions.emit(INT_TYPE, 1);
        code.op(ICONST_1, IAND);
        code.dice.menu("throw")
            .add(3, () -> {
                Label end = new Label();
                String name = code.dice.of(List.of("java/lang/IllegalStateException", "java/lang/RuntimeException"));
                code.jump(IFEQ, end);
                code.out.visitTypeInsn(NEW, name);
                code.op(DUP);
                code.invoke(new Callee(INVOKESPECIAL, name, "<init>", "()V", 40));
                code.op(ATHROW);
                code.bind(end);
            })
            .add(3, () -> code.invoke(new Callee(INVOKESTATIC, HELPERS, "refuse", "(I)V", 40)))
            .add(1, () -> code.op(ICONST_1, SWAP, IDIV, POP))
            .add(1, () -> {
                code.getStatic("FINAL_INTS", INTS);
                code.op(SWAP, INEG, IALOAD, POP);
            })
            .add(2, () -> {
                code.either(target -> code.jump(IFEQ, target),
                    () -> code.getStatic(code.dice.oneIn(2) ? "FINAL_NULL" : "any", ANY),
                    () -> allocate(CELL, List.of()));
                code.out.visitTypeInsn(CHECKCAST, CELL.getInternalName());
                code.out.visitFieldInsn(GETFIELD, CELL.getInternalName(), "i", "I");
                code.statements.consume(INT_TYPE);
            })
            .run();
    }
}
