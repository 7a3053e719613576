package generator;

import static generator.Types.*;
import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Type.*;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;
import world.World;

/**
 * A method being generated: its locals, what may be emitted at this point, and how long it will run.
 * Invariant: every local in scope has been assigned a value of its type, so the method verifies.
 */
final class Code {
    /** Loop counters and the like are fixed: only their own construct assigns them, so every loop ends. */
    record Local(Type type, int slot, boolean isFixed) {}

    /** A field or element. {@code address} pushes what its load and its store take, {@code slots} in all. */
    record Place(Type type, int slots, Runnable address, Runnable load, Runnable store) {}

    /** What a construct allows inside it. */
    record Context(List<Label> jumpTargets, boolean hasEmptyStack, boolean mayReturn, int repeats) {}

    final Dice dice;
    final MethodVisitor out;
    final List<Callee> callees;
    final Type result;
    final Expressions expressions = new Expressions(this);
    final Conditions conditions = new Conditions(this);
    final Places places = new Places(this);
    final Statements statements = new Statements(this);
    final Loops loops = new Loops(this);
    final Escapes escapes = new Escapes(this);
    final Scalars scalars = new Scalars(this);
    final Lambdas lambdas = new Lambdas(this);

    final List<Local> locals = new ArrayList<>();
    /** Those used so far whose address is still valid. Using them again is what finds stale known loads. */
    final List<Place> usedPlaces = new ArrayList<>();
    Context context = new Context(List.of(), true, true, 1);
    int cost;

    private final int budget;
    private int nextSlot;
    private int line;

    Code(Dice dice, MethodVisitor out, List<Callee> callees, Type result, int budget) {
        this.dice = dice;
        this.out = out;
        this.callees = callees;
        this.result = result;
        this.budget = budget;
    }

    // --- Locals and scopes ---

    Local reserve(Type type, boolean isFixed) {
        Local local = new Local(onStack(type), nextSlot, isFixed);
        nextSlot += type.getSize();
        locals.add(local);
        return local;
    }

    /** Takes its first value from the stack. */
    Local declare(Type type, boolean isFixed) {
        Local local = reserve(type, isFixed);
        store(local);
        return local;
    }

    void skipSlots(int count) {
        nextSlot += count;
    }

    /** Null if there is none. */
    Local find(Predicate<Local> fits) {
        List<Local> found = locals.stream().filter(fits).toList();
        return found.isEmpty() ? null : dice.recent(found);
    }

    Local find(Type type) {
        return find(local -> local.type().equals(type));
    }

    Local findAssignable(Type type) {
        return find(local -> local.type().equals(type) && !local.isFixed());
    }

    /** Later code reuses the slots of the locals that {@code body} declares. */
    void scope(Context inner, Runnable body) {
        Context outer = context;
        int localCount = locals.size();
        int placeCount = usedPlaces.size();
        int slot = nextSlot;
        context = inner;
        body.run();
        context = outer;
        locals.subList(localCount, locals.size()).clear();
        usedPlaces.subList(placeCount, usedPlaces.size()).clear();
        nextSlot = slot;
    }

    void scope(Runnable body) {
        scope(context, body);
    }

    boolean affords(int work) {
        return cost + work * context.repeats() <= budget;
    }

    // --- Instructions ---

    void op(int... opcodes) {
        for (int opcode : opcodes) out.visitInsn(opcode);
        cost += opcodes.length * context.repeats();
    }

    void load(Local local) {
        out.visitVarInsn(local.type().getOpcode(ILOAD), local.slot());
        cost += context.repeats();
    }

    void store(Local local) {
        out.visitVarInsn(local.type().getOpcode(ISTORE), local.slot());
        here(); // ASM takes a handler's frame from the starts of blocks, and learns of handlers only later
    }

    void increment(Local local, int step) {
        out.visitIincInsn(local.slot(), step);
    }

    void push(int value) {
        if (value >= -1 && value <= 5) op(ICONST_0 + value);
        else if (value == (byte) value) out.visitIntInsn(BIPUSH, value);
        else if (value == (short) value) out.visitIntInsn(SIPUSH, value);
        else out.visitLdcInsn(value);
    }

    void push(Type type, long value) {
        if (type.equals(INT_TYPE)) push((int) value);
        else if (value == 0 || value == 1) op(LCONST_0 + (int) value);
        else out.visitLdcInsn(value);
    }

    /** Pushes the first value in the tame rounds, and later each in turn. No compiler can know which. */
    void pushVariants(Type type, long... values) {
        for (int n = 0; n < World.VARIANTS; n++) push(LONG_TYPE, values[n % values.length]);
        invokeStatic(WORLD, "variant", "(JJJJ)J");
        convert(LONG_TYPE, type);
    }

    /** Cuts an int down to a smaller type, and leaves other types as they are. */
    void narrow(Type type) {
        if (type.equals(BOOLEAN_TYPE)) op(ICONST_1, IAND);
        else if (SMALL.contains(type)) op(type.equals(BYTE_TYPE) ? I2B : type.equals(CHAR_TYPE) ? I2C : I2S);
    }

    void convert(Type from, Type to) {
        int source = NUMBERS.indexOf(from);
        int target = NUMBERS.indexOf(to);
        if (source != target) op(I2L + 3 * source + (target < source ? target : target - 1));
    }

    void duplicate(Type type, int slotsBelow) {
        op((type.getSize() == 1 ? DUP : DUP2) + slotsBelow);
    }

    void discard(Type type) {
        if (type.getSize() > 0) op(type.getSize() == 1 ? POP : POP2);
    }

    void getStatic(String name, Type type) {
        out.visitFieldInsn(GETSTATIC, WORLD, name, type.getDescriptor());
    }

    void putStatic(String name, Type type) {
        out.visitFieldInsn(PUTSTATIC, WORLD, name, type.getDescriptor());
    }

    void invoke(Callee callee) {
        out.visitMethodInsn(
            callee.opcode(), callee.owner(), callee.name(), callee.descriptor(), callee.opcode() == INVOKEINTERFACE);
        cost += callee.cost() * context.repeats();
    }

    void invokeStatic(String owner, String name, String descriptor) {
        invoke(new Callee(INVOKESTATIC, owner, name, descriptor, 10));
    }

    /** Its result has the type of its parameters. */
    void invokeMath(String name, Type... parameters) {
        invokeStatic("java/lang/Math", name, getMethodDescriptor(parameters[0], parameters));
    }

    /** Turns the top of the stack into a long that is the same on every VM: no address, no NaN's payload. */
    void digest(Type type) {
        if (isReference(type)) invokeStatic(WORLD, "hash", "(Ljava/lang/Object;)I");
        if (type.equals(FLOAT_TYPE)) invokeStatic("java/lang/Float", "floatToIntBits", "(F)I");
        if (type.equals(DOUBLE_TYPE)) invokeStatic("java/lang/Double", "doubleToLongBits", "(D)J");
        if (type.getSize() == 1) op(I2L);
    }

    /** Pops a value into the program's running digest. */
    void trace(Type type) {
        digest(type);
        getStatic("trace", LONG_TYPE);
        push(LONG_TYPE, 31);
        op(LMUL, LADD);
        putStatic("trace", LONG_TYPE);
    }

    void jump(int opcode, Label target) {
        out.visitJumpInsn(opcode, target);
        cost += context.repeats();
    }

    /** The second runs if the test jumps to the label that it is given. */
    void either(Consumer<Label> test, Runnable first, Runnable second) {
        Label otherwise = new Label();
        Label end = new Label();
        test.accept(otherwise);
        first.run();
        jump(GOTO, end);
        bind(otherwise);
        second.run();
        bind(end);
    }

    void bind(Label label) {
        out.visitLabel(label);
    }

    Label here() {
        Label label = new Label();
        bind(label);
        return label;
    }

    void startLine() {
        out.visitLineNumber(++line, here());
    }
}
