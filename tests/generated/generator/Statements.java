package generator;

import static generator.Types.*;
import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Type.*;

import generator.Code.Context;
import generator.Code.Local;
import generator.Code.Place;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import world.World;

/** Emits code that leaves the operand stack as it was. {@code nesting} is how many levels it may contain. */
final class Statements {
    private static final List<String> CAUGHT = Arrays.asList(
        null, "java/lang/RuntimeException", "java/lang/RuntimeException", "world/Fault",
        "java/lang/ArithmeticException", "java/lang/IndexOutOfBoundsException", "java/lang/NullPointerException",
        "java/lang/ClassCastException");

    private final Code code;

    Statements(Code code) {
        this.code = code;
    }

    void block(int nesting) {
        code.scope(() -> {
            for (int count = code.dice.between(1, 3); count > 0; count--) emit(nesting);
        });
    }

    void emit(int nesting) {
        Dice dice = code.dice;
        Context context = code.context;
        boolean nests = nesting > 0 && code.affords(20);
        int inner = nesting - 1;
        List<Callee> callees = code.callees.stream().filter(callee -> code.affords(callee.cost())).toList();
        code.startLine();
        dice.menu("statement")
            .add(14, this::assign)
            .add(5, () -> declare(any(dice)))
            .add(8, this::storeToPlace)
            .add(3, this::rotateLocals)
            .add(3, () -> {
                Type type = number(dice);
                expression(type);
                code.trace(type);
            })
            .add(4, this::shortLivedObject)
            .add(1, this::shortLivedArray)
            .add(1, this::bulkStore)
            .addIf(!callees.isEmpty(), 5, () -> {
                Callee callee = dice.of(callees);
                code.expressions.call(callee, 1);
                consume(callee.result());
            })
            .addIf(!context.jumpTargets().isEmpty(), 2, () -> code.conditions.jump(dice.of(context.jumpTargets()), 1))
            .add(2, () -> rarely(this::surprise))
            .addIf(nests, 8, () -> ifElse(inner))
            .addIf(nests, 2, () -> rarely(() -> block(inner)))
            .addIf(nests, 2, () -> checkedIndex(inner))
            .addIf(nests, 2, () -> switchCases(inner))
            .addIf(nests && code.affords(100), 13, () -> code.loops.emit(inner))
            .addIf(nests && context.hasEmptyStack(), 4, () -> tryCatch(() -> block(inner), inner))
            .addIf(nests && context.hasEmptyStack(), 1, () -> synchronizedBlock(() -> block(inner)))
            .addIf(nests && code.affords(60), 8, () -> code.escapes.emit(inner))
            .addIf(nests, 5, code.scalars::emit)
            .addIf(nests && code.affords(100), 4, () -> new Choices(code).emit())
            .addIf(code.lambdas.isPossible(), 2, code.lambdas::callHelper)
            .run();
    }

    private void expression(Type type) {
        code.expressions.emit(type, code.dice.of(0, 1, 1, 1, 2, 2, 2, 3, code.dice.oneIn(4) ? 6 : 1));
    }

    void consume(Type type) {
        Local local = code.findAssignable(type);
        if (local != null) code.store(local);
        else if (type.getSize() == 0 || code.dice.oneIn(4)) code.discard(type);
        else code.trace(type);
    }

    void declare(Type type) {
        expression(type);
        code.declare(type, false);
    }

    /** Mostly it keeps something of the old value, so that no earlier result is lost. */
    private void assign() {
        Local local = code.find(candidate -> !candidate.isFixed());
        if (local == null) {
            declare(number(code.dice));
            return;
        }
        boolean accumulates = !isReference(local.type()) && !code.dice.oneIn(3);
        if (accumulates) code.load(local);
        expression(local.type());
        if (accumulates) code.op(local.type().getOpcode(code.dice.of(IADD, ISUB)));
        code.store(local);
    }

    private void storeToPlace() {
        Dice dice = code.dice;
        Type type = dice.oneIn(4) ? dice.of(List.of(NODE, CELL, INTS, reference(dice))) : number(dice);
        Place place = code.places.choose(type, 1);
        if (!isReference(type) && dice.oneIn(2)) accumulate(place, () -> expression(type));
        else code.places.store(place, () -> expression(type));
    }

    void accumulate(Place place, Runnable operand) {
        code.places.store(place, () -> {
            if (place.slots() > 0) code.op(place.slots() == 1 ? DUP : DUP2);
            place.load().run();
            operand.run();
            code.expressions.combine(place.type());
        });
    }

    /** Permutes and copies locals through the stack: in a loop or a branch, that takes a parallel move. */
    private void rotateLocals() {
        List<Local> targets = new ArrayList<>();
        Type type = any(code.dice);
        if (code.findAssignable(type) == null) declare(type);
        for (int count = code.dice.between(2, 6); count > 0; count--) targets.add(code.findAssignable(type));
        for (Local local : targets) code.load(code.dice.oneIn(6) ? code.find(type) : local);
        code.store(targets.get(0));
        for (int n = targets.size() - 1; n > 0; n--) code.store(targets.get(n));
    }

    /** Whether it escapes is up to the statements that follow. */
    private void shortLivedObject() {
        Type type = code.dice.oneIn(3) ? NODE : CELL;
        code.expressions.newObject(type, code.dice.below(3));
        code.places.favourFieldsOf(code.declare(type, code.dice.oneIn(2)));
    }

    private void shortLivedArray() {
        Type type = code.dice.of(ARRAYS);
        int length = code.dice.between(1, 4);
        code.push(length);
        code.expressions.allocate(type);
        Local array = code.declare(type, true);
        if (!code.dice.oneIn(8)) code.locals.remove(array); // others would overrun it
        for (int index : IntStream.range(0, length).toArray()) {
            code.places.remember(code.places.element(type, () -> code.load(array), () -> code.push(index)));
        }
    }

    private void bulkStore() {
        Type type = code.dice.of(ARRAYS);
        Type component = componentOf(type);
        code.expressions.emit(type, 0);
        if (code.dice.oneIn(2) && !isReference(component)) {
            code.expressions.emit(component, 1);
            if (component.equals(BOOLEAN_TYPE)) code.op(ICONST_1, IAND);
            code.invokeStatic("java/util/Arrays", "fill", getMethodDescriptor(VOID_TYPE, type, component));
        } else {
            code.push(code.dice.below(4));
            code.expressions.emit(type, 0);
            code.push(code.dice.below(4));
            code.push(code.dice.below(10));
            code.invokeStatic("java/lang/System", "arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V");
        }
    }

    // --- Control flow ---

    void rarely(Runnable body) {
        Label end = new Label();
        if (code.dice.oneIn(4)) code.conditions.jump(end, 1);
        code.conditions.byRound(end, true);
        code.scope(body);
        code.bind(end);
    }

    private void surprise() {
        code.dice.menu("surprise")
            .add(3, () -> {
                code.out.visitTypeInsn(NEW, "world/Fault");
                code.op(DUP);
                code.expressions.emit(INT_TYPE, 0);
                code.invoke(new Callee(INVOKESPECIAL, "world/Fault", "<init>", "(I)V", 0));
                code.op(ATHROW);
            })
            .addIf(code.context.mayReturn(), 3, this::returnValue)
            .add(2, () -> {
                code.push(World.SUBCLASSES);
                code.push(1);
                code.invokeStatic(WORLD, "create", "(II)Lworld/Node;");
                consume(NODE);
            })
            .add(3, () -> {
                code.expressions.emit(NODE, 0);
                code.putStatic("node", NODE);
            })
            .add(3, () -> code.locals.forEach(this::trace))
            .run();
    }

    void trace(Local local) {
        code.load(local);
        code.trace(local.type());
    }

    void returnValue() {
        if (code.result.getSize() > 0) expression(code.result);
        code.op(code.result.getOpcode(IRETURN));
    }

    private void ifElse(int nesting) {
        Label otherwise = new Label();
        Label end = new Label();
        code.conditions.jump(otherwise, code.dice.between(1, 2));
        block(nesting);
        boolean hasElse = code.dice.oneIn(2);
        if (code.context.mayReturn() && code.dice.oneIn(12)) returnValue();
        else if (hasElse) code.jump(GOTO, end);
        code.bind(otherwise);
        if (hasElse) block(nesting);
        code.bind(end);
    }

    /** {@code if (i >= 0 && i < a.length) a[i]}, or a test that is not quite enough. */
    private void checkedIndex(int nesting) {
        Dice dice = code.dice;
        Type type = dice.of(ARRAYS);
        Runnable array = code.places.array(type);
        Label end = new Label();
        code.scope(() -> {
            expression(INT_TYPE);
            Local index = code.declare(INT_TYPE, false);
            code.load(index);
            code.push(dice.oneIn(6) ? -1 : 0);
            code.jump(IF_ICMPLT, end);
            code.load(index);
            (dice.oneIn(6) ? code.places.array(type) : array).run();
            code.op(ARRAYLENGTH);
            code.jump(dice.oneIn(6) ? IF_ICMPGT : IF_ICMPGE, end);
            Place element = code.places.remember(code.places.element(type, array, () -> code.load(index)));
            if (dice.oneIn(2)) block(nesting);
            code.places.load(element);
            consume(element.type());
        });
        code.bind(end);
    }

    private void switchCases(int nesting) {
        Dice dice = code.dice;
        List<Label> cases = IntStream.range(0, dice.between(1, 5)).mapToObj(n -> new Label()).toList();
        Label end = new Label();
        List<Label> targets = new ArrayList<>(cases);
        targets.add(end);
        if (dice.oneIn(3)) targets.addAll(code.context.jumpTargets());
        int low = dice.of(0, 0, 1, -3, Integer.MIN_VALUE, Integer.MAX_VALUE - 9);
        boolean isDense = dice.oneIn(2);
        int[] keys = IntStream.range(0, 10).filter(n -> isDense || !dice.oneIn(3))
            .limit(dice.between(isDense ? 1 : 0, 10)).map(n -> low + n).toArray();
        Label[] labels = Arrays.stream(keys).mapToObj(key -> dice.of(targets)).toArray(Label[]::new);

        expression(INT_TYPE);
        if (!dice.oneIn(3)) {
            code.push(7);
            code.op(IAND);
            code.push(low);
            code.op(IADD);
        }
        if (isDense) code.out.visitTableSwitchInsn(low, low + keys.length - 1, dice.of(targets), labels);
        else code.out.visitLookupSwitchInsn(dice.of(targets), keys, labels);
        for (Label label : cases) {
            code.bind(label);
            block(nesting);
            if (!dice.oneIn(3)) code.jump(GOTO, end);
        }
        code.bind(end);
    }

    /** Adds a handler for the code between the labels, and begins it. */
    void catchFrom(Label start, Label end) {
        code.out.visitTryCatchBlock(start, end, code.here(), code.dice.of(CAUGHT));
        if (code.dice.oneIn(3)) code.op(POP);
        else code.trace(ANY);
    }

    /** At times in a try block or a synchronized one. */
    void sometimesEnclosed(Runnable body) {
        boolean isPossible = code.context.hasEmptyStack();
        code.dice.menu("enclosure")
            .add(6, body)
            .addIf(isPossible, 4, () -> tryCatch(body, 0))
            .addIf(isPossible, 1, () -> synchronizedBlock(body))
            .run();
    }

    void tryCatch(Runnable body, int nesting) {
        Label start = code.here();
        body.run();
        Label end = code.here();
        Label after = new Label();
        for (int handlers = code.dice.between(1, 2); handlers > 0; handlers--) {
            code.jump(GOTO, after);
            catchFrom(start, end);
            if (code.dice.oneIn(2)) block(nesting);
        }
        code.bind(after);
    }

    private void synchronizedBlock(Runnable body) {
        Type type = code.dice.oneIn(3) ? CELL : NODE;
        code.expressions.emit(type, 1);
        synchronizedOn(type, body);
    }

    /** Takes the lock from the stack. As javac does it, the handler that unlocks covers itself. */
    void synchronizedOn(Type type, Runnable body) {
        code.scope(new Context(List.of(), true, false, code.context.repeats()), () -> {
            code.op(DUP);
            Local lock = code.declare(type, true);
            code.op(MONITORENTER);
            Label start = code.here();
            body.run();
            code.load(lock);
            code.op(MONITOREXIT);
            Label end = code.here();
            Label after = new Label();
            code.jump(GOTO, after);
            Label handler = code.here();
            code.load(lock);
            code.op(MONITOREXIT);
            code.out.visitTryCatchBlock(start, end, handler, null);
            code.out.visitTryCatchBlock(handler, code.here(), handler, null);
            code.op(ATHROW);
            code.bind(after);
        });
    }
}
