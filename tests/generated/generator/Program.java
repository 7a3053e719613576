package generator;

import static generator.Types.*;
import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Type.*;

import generator.Code.Local;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;
import world.World;

/**
 * The classes of one program: {@code world.Program}, with static methods m0, m1 and so on, and the subclasses of
 * {@code world.Node}. A method calls only itself, to a small depth, and what was generated before it.
 */
final class Program {
    static final int VIRTUAL_BUDGET = 120;

    private static final String CONSTRUCTOR = "(ILworld/Node;)V";
    private static final int LEAVES = 6;
    private static final int CALLERS = 12;
    private static final int KERNELS = 5;
    private static final int VECTOR_KERNELS = 6;
    private static final int STATIC_BUDGET = 1500;
    private static final List<Callee> VIRTUALS = List.of(
        new Callee(INVOKEVIRTUAL, "world/Node", "apply", "(I)I", VIRTUAL_BUDGET / 2),
        new Callee(INVOKEVIRTUAL, "world/Node", "weigh", "(JD)J", VIRTUAL_BUDGET / 2),
        new Callee(INVOKEVIRTUAL, "world/Node", "pick", "(Lworld/Node;I)Lworld/Node;", VIRTUAL_BUDGET / 2));

    final Map<String, byte[]> classFiles = new LinkedHashMap<>();
    /** Those with a random body. */
    int methodCount;

    private final Dice dice;
    private final ClassWriter main = newClass(PROGRAM, WORLD);
    private final List<Callee> callees = new ArrayList<>();
    private final List<Callee> statics = new ArrayList<>();

    Program(long seed) {
        dice = new Dice(seed);
        if (dice.oneIn(4)) addVarHandles();
        for (int n = 0; n < LEAVES; n++) addStatic();
        for (int n = 0; n < World.SUBCLASSES; n++) addSubclass(n);
        for (int n = dice.below(3); n > 0; n--) addLambda("lambda" + n);
        if (dice.oneIn(4)) addMethodHandle(dice.of(statics));
        callees.addAll(VIRTUALS);
        callees.add(Lambdas.APPLY);
        callees.add(new Callee(INVOKEINTERFACE, "world/Op", "twice", "(I)I", VIRTUAL_BUDGET));
        for (int n = 0; n < KERNELS; n++) addKernel(this::anyKernel);
        for (int n = 0; n < VECTOR_KERNELS; n++) addKernel(this::vectorKernel);
        for (int n = 0; n < CALLERS; n++) addStatic();
        addSubjectMethods();
        classFiles.put(PROGRAM, main.toByteArray());
    }

    private static ClassWriter newClass(String name, String superclass) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES) {
            @Override
            protected String getCommonSuperClass(String first, String second) {
                boolean areNodes = Stream.of(first, second)
                    .allMatch(type -> type.equals(NODE.getInternalName()) || type.startsWith(SUBCLASS_PREFIX));
                return (areNodes ? NODE : ANY).getInternalName();
            }
        };
        writer.visit(V17, ACC_PUBLIC | ACC_SUPER, name, null, superclass, null);
        return writer;
    }

    /** Its receiver and parameters are its first locals. */
    private Code begin(ClassWriter holder, int access, String name, String descriptor, int budget) {
        MethodVisitor out = holder.visitMethod(access, name, descriptor, null, null);
        Code code = new Code(dice, out, callees, getReturnType(descriptor), budget);
        if ((access & ACC_STATIC) == 0) code.reserve(NODE, true);
        for (Type parameter : getArgumentTypes(descriptor)) code.reserve(parameter, false);
        return code;
    }

    private static void finish(Code code) {
        code.op(code.result.getOpcode(IRETURN));
        code.out.visitMaxs(0, 0);
    }

    private int sometimesSynchronized() {
        return dice.oneIn(8) ? ACC_SYNCHRONIZED : 0;
    }

    private Stream<Type> parameters(int most) {
        return Stream.generate(() -> declared(dice)).limit(dice.below(most + 1));
    }

    private void addStatic() {
        boolean recurses = dice.oneIn(8);
        Stream<Type> parameters = Stream.concat(Stream.of(INT_TYPE), parameters(dice.oneIn(8) ? 12 : 3));
        Type result = dice.oneIn(8) ? VOID_TYPE : dice.oneIn(6) ? BOOLEAN_TYPE : declared(dice);
        String descriptor = getMethodDescriptor(result, parameters.toArray(Type[]::new));
        String name = "m" + statics.size();
        int activations = recurses ? 4 : 1;
        Code code = begin(main, ACC_STATIC | sometimesSynchronized(), name, descriptor, STATIC_BUDGET / activations);
        if (recurses) recurse(code, new Callee(INVOKESTATIC, PROGRAM, name, descriptor, 0));
        body(code, statics.size() < LEAVES ? dice.of(0, 0, 1, 1, 2) : dice.of(0, 1, 2, 3, 4, 6, 9));
        publish(new Callee(INVOKESTATIC, PROGRAM, name, descriptor, code.cost * activations));
    }

    /** A method that is one loop or one group of objects, with nothing round it to hinder an optimisation. */
    private void addKernel(Consumer<Code> kernel) {
        Stream<Type> parameters = Stream.concat(Stream.of(INT_TYPE, INTS, INTS), parameters(3));
        String descriptor = getMethodDescriptor(number(dice), parameters.toArray(Type[]::new));
        String name = "m" + statics.size();
        Code code = begin(main, ACC_STATIC, name, descriptor, STATIC_BUDGET);
        code.startLine();
        code.scope(() -> kernel.accept(code));
        code.locals.stream().filter(local -> !isReference(local.type())).forEach(code.statements::trace);
        body(code, 0);
        publish(new Callee(INVOKESTATIC, PROGRAM, name, descriptor, code.cost));
    }

    private void anyKernel(Code code) {
        dice.menu("kernel")
            .add(5, () -> new Strides(code, null).emit(dice.below(3)))
            .add(4, () -> code.escapes.emit(dice.below(3)))
            .run();
    }

    private void vectorKernel(Code code) {
        if (dice.oneIn(7)) new Nests(code).emit();
        else new Vectors(code).emit();
    }

    private void publish(Callee method) {
        statics.add(method);
        callees.add(method);
    }

    /** The low bits of the first argument are the depth that is left. */
    private void recurse(Code code, Callee self) {
        Label bottom = new Label();
        code.load(code.locals.get(0));
        code.op(ICONST_3, IAND);
        code.jump(IFEQ, bottom);
        code.load(code.locals.get(0));
        code.op(ICONST_1, ISUB);
        Arrays.stream(getArgumentTypes(self.descriptor())).skip(1).forEach(type -> code.expressions.emit(type, 1));
        code.invoke(self);
        if (self.result().getSize() > 0) code.trace(self.result());
        code.bind(bottom);
    }

    /** With no statements, a method is small enough to be inlined anywhere. */
    private void body(Code code, int statements) {
        if (statements > 2) {
            if (dice.oneIn(10)) code.skipSlots(dice.of(60, 250)); // past a word of bits, or into the wide forms
            Type usual = number(dice);
            for (int n = dice.oneIn(4) ? dice.between(12, 24) : dice.between(1, 5); n > 0; n--) {
                code.statements.declare(dice.oneIn(2) ? usual : any(dice));
            }
        }
        for (int n = 0; n < statements; n++) code.statements.emit(dice.between(1, statements > 2 ? 3 : 1));
        code.startLine();
        for (Local local : code.locals) {
            if (statements > 2 ? !dice.oneIn(5) : statements > 0 && dice.oneIn(4)) code.statements.trace(local);
        }
        if (code.result.equals(BOOLEAN_TYPE) && !dice.oneIn(4)) code.expressions.truth(1);
        else if (code.result.getSize() > 0) code.expressions.emit(code.result, 2);
        finish(code);
        methodCount++;
    }

    private void addSubclass(int number) {
        String name = SUBCLASS_PREFIX + number;
        boolean extendsNode = number == 0 || dice.oneIn(2);
        String superclass = extendsNode ? NODE.getInternalName() : SUBCLASS_PREFIX + dice.below(number);
        ClassWriter writer = newClass(name, superclass);
        Code constructor = begin(writer, 0, "<init>", CONSTRUCTOR, 0);
        constructor.locals.forEach(constructor::load);
        constructor.invoke(new Callee(INVOKESPECIAL, superclass, "<init>", CONSTRUCTOR, 0));
        finish(constructor);

        Code initializer = begin(writer, ACC_STATIC, "<clinit>", "()V", 0); // it writes what callers may have read
        initializer.push(number);
        initializer.putStatic("i", INT_TYPE);
        finish(initializer);

        for (Callee virtual : VIRTUALS) {
            if (dice.oneIn(2)) continue;
            int access = ACC_PUBLIC | sometimesSynchronized();
            body(begin(writer, access, virtual.name(), virtual.descriptor(), VIRTUAL_BUDGET), dice.of(0, 0, 1, 2));
        }
        classFiles.put(name, writer.toByteArray());
    }

    /** A method that captures its arguments in an Op. */
    private void addLambda(String name) {
        List<Type> captured = parameters(3).map(Types::onStack).toList();
        Type[] withArgument = Stream.concat(captured.stream(), Stream.of(INT_TYPE)).toArray(Type[]::new);
        Handle target = Lambdas.handle(PROGRAM, name + "Body", getMethodDescriptor(INT_TYPE, withArgument));
        body(begin(main, ACC_STATIC, target.getName(), target.getDesc(), VIRTUAL_BUDGET), dice.below(2));

        String descriptor = getMethodDescriptor(OP, captured.toArray(Type[]::new));
        Code factory = begin(main, ACC_STATIC, name, descriptor, 0);
        factory.locals.forEach(factory::load);
        factory.lambdas.capture(target, captured.toArray(Type[]::new));
        finish(factory);
        callees.add(new Callee(INVOKESTATIC, PROGRAM, name, descriptor, 10));
    }

    /** A method that calls another through a constant handle. */
    private void addMethodHandle(Callee target) {
        if (Stream.of(getArgumentTypes(target.descriptor())).anyMatch(SMALL::contains)) return; // not narrowed
        Code code = begin(main, ACC_STATIC, "throughHandle", target.descriptor(), 0);
        code.out.visitLdcInsn(Lambdas.handle(PROGRAM, target.name(), target.descriptor()));
        code.locals.forEach(code::load);
        code.invoke(new Callee(INVOKEVIRTUAL, "java/lang/invoke/MethodHandle", "invokeExact", target.descriptor(), 0));
        finish(code);
        callees.add(new Callee(INVOKESTATIC, PROGRAM, "throughHandle", target.descriptor(), target.cost() + 30));
    }

    private void addVarHandles() {
        callees.add(new Callee(INVOKESTATIC, "world/Handles", "getAndAdd", "(Lworld/Node;I)I", 60));
        callees.add(new Callee(INVOKESTATIC, "world/Handles", "exchange", "(Lworld/Node;J)J", 60));
        callees.add(new Callee(INVOKESTATIC, "world/Handles", "getAndSet", "([II)I", 60));
    }

    // --- What the runner calls ---

    private void addSubjectMethods() {
        Code constructor = begin(main, ACC_PUBLIC, "<init>", "()V", 0);
        constructor.locals.forEach(constructor::load);
        constructor.invoke(new Callee(INVOKESPECIAL, WORLD, "<init>", "()V", 0));
        finish(constructor);

        Code count = begin(main, ACC_PUBLIC, "methodCount", "()I", 0);
        count.push(statics.size());
        finish(count);

        Code call = begin(main, ACC_PUBLIC, "call", "(ILrunner/Inputs;)J", 0);
        Label[] cases = statics.stream().map(callee -> new Label()).toArray(Label[]::new);
        Label end = new Label();
        call.load(call.locals.get(1));
        call.out.visitTableSwitchInsn(0, cases.length - 1, cases[0], cases);
        for (int n = 0; n < cases.length; n++) {
            Callee callee = statics.get(n);
            call.bind(cases[n]);
            for (Type parameter : getArgumentTypes(callee.descriptor())) argument(call, onStack(parameter));
            call.invoke(callee);
            if (callee.result().getSize() == 0) call.op(LCONST_0);
            else call.digest(callee.result());
            call.jump(GOTO, end);
        }
        call.bind(end);
        finish(call);
    }

    private static void argument(Code call, Type type) {
        if (isArray(type) && !type.equals(INTS) || type.equals(CELL)) {
            call.getStatic(Places.staticFieldOf(type), type);
            return;
        }
        call.load(call.locals.get(2));
        if (type.equals(INTS)) {
            call.invokeStatic(WORLD, "nextInts", "(Lrunner/Inputs;)[I");
        } else if (isReference(type)) {
            call.invokeStatic(WORLD, "nextNode", "(Lrunner/Inputs;)Lworld/Node;");
        } else {
            String name = List.of("nextInt", "nextLong", "nextFloat", "nextDouble").get(NUMBERS.indexOf(type));
            call.invoke(new Callee(INVOKEVIRTUAL, "runner/Inputs", name, getMethodDescriptor(type), 0));
        }
    }
}
