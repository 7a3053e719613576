package bytecode;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntToLongFunction;
import support.Assembler;
import support.Check;

/**
 * Seeded random code that keeps many operands on the stack while it overwrites the locals they came from,
 * shuffles them, branches, loops and calls. Both tiers load operands late, and must still see the old values.
 */
public class OperandForwarding {
    private static final int PROGRAMS = 150;
    private static final int STEPS = 70;
    private static final int FIRST_LOCAL = 2;
    private static final int LOCALS = 7;
    private static final int LOOP_COUNTER = FIRST_LOCAL + LOCALS;
    /** Name, slots copied, slots passed over. */
    private static final String[] DUPLICATIONS =
            {"dup 1 0", "dup_x1 1 1", "dup_x2 1 2", "dup2 2 0", "dup2_x1 2 1", "dup2_x2 2 2"};

    private final Random random;
    private final StringBuilder code = new StringBuilder();
    /** Each type is the first letter of its instructions; a local that holds nothing is 0. */
    private final List<Character> stack = new ArrayList<>();
    private final char[] locals = new char[LOCALS];
    private int labels;

    OperandForwarding(int seed) {
        random = new Random(seed);
    }

    public static long combine(int a, long b, int c) {
        return a * 31 + b ^ c;
    }

    static int size(char type) {
        return type == 'i' || type == 'f' ? 1 : 2;
    }

    void emit(Object... parts) {
        for (Object part : parts) {
            code.append(part);
        }
        code.append(',');
    }

    <T> T anyOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    char pop() {
        return stack.remove(stack.size() - 1);
    }

    /** Pushes a local of this type, or else a constant. */
    void push(char type) {
        int local = random.nextInt(LOCALS);
        if (locals[local] == type) {
            emit(type, "load ", FIRST_LOCAL + local);
        } else if (type == 'i' && random.nextBoolean()) {
            emit("iload 1");
        } else {
            String name = type == 'i' ? "int" : type == 'l' ? "long" : type == 'f' ? "float" : "double";
            emit("ldc ", name, " ", random.nextInt(5) - 1);
        }
        stack.add(type);
    }

    void pushAny() {
        char held = locals[random.nextInt(LOCALS)];
        push(held != 0 ? held : anyOf(List.of('i', 'i', 'l', 'f', 'd')));
    }

    void convertTop(char wanted) {
        char type = pop();
        if (type != wanted) {
            emit(type, "2", wanted);
        }
        stack.add(wanted);
    }

    void store() {
        char type = pop();
        int local = random.nextInt(LOCALS - 1);
        emit(type, "store ", FIRST_LOCAL + local);
        if (local > 0 && locals[local - 1] != 0 && size(locals[local - 1]) == 2) {
            locals[local - 1] = 0;
        }
        locals[local + size(type) - 1] = 0;
        locals[local] = type;
    }

    void increment() {
        int local = random.nextInt(LOCALS);
        emit("iinc ", locals[local] == 'i' ? FIRST_LOCAL + local : 1, " ", random.nextInt(7) - 3);
    }

    void compute() {
        convertTop(stack.get(stack.size() - 2));
        emit(pop(), anyOf(List.of("add", "sub", "mul")));
    }

    /** Where the values that fill exactly these slots below the end start; -1 if one would be split. */
    int start(int end, int slots) {
        while (slots > 0 && end > 0) {
            slots -= size(stack.get(--end));
        }
        return slots == 0 ? end : -1;
    }

    void shuffle() {
        String[] form = anyOf(List.of(DUPLICATIONS)).split(" ");
        int copied = start(stack.size(), Integer.parseInt(form[1]));
        int place = copied < 0 ? -1 : start(copied, Integer.parseInt(form[2]));
        if (place >= 0) {
            emit(form[0]);
            stack.addAll(place, List.copyOf(stack.subList(copied, stack.size())));
        } else if (start(stack.size(), 2) == stack.size() - 2) {
            emit("swap");
            stack.add(stack.remove(stack.size() - 2));
        }
    }

    /** Leaves an int that tells which way the branch went. */
    void branch() {
        char type = stack.get(stack.size() - 1);
        push(type);
        String condition = anyOf(List.of("eq", "ne", "lt", "ge", "gt", "le"));
        int label = labels++;
        if (type != 'i') {
            emit(type, type == 'l' ? "cmp" : anyOf(List.of("cmpl", "cmpg")));
        }
        emit(type == 'i' ? "if_icmp" : "if", condition, " taken", label);
        increment();
        emit("iload 1, goto join", label, ", taken", label, ":, iconst_3, join", label, ":");
        pop();
        pop();
        stack.add('i');
    }

    void loop() {
        char type = stack.get(stack.size() - 1);
        int label = labels++;
        emit("iconst_0, istore ", LOOP_COUNTER, ", head", label, ":, iload ", LOOP_COUNTER);
        emit("iconst_3, if_icmpge end", label);
        push(type);
        compute();
        emit("iinc ", LOOP_COUNTER, " 1, goto head", label, ", end", label, ":");
    }

    void call() {
        convertTop('i');
        push('l');
        push('i');
        emit("invokestatic bytecode/OperandForwarding combine (IJI)J");
        stack.subList(stack.size() - 3, stack.size()).clear();
        stack.add('l');
    }

    void step() {
        switch (stack.size() < 2 ? 0 : random.nextInt(16)) {
            case 0, 1, 2, 3, 4 -> pushAny();
            case 5, 6, 7 -> store();
            case 8 -> increment();
            case 9, 10 -> compute();
            case 11, 12 -> shuffle();
            case 13 -> branch();
            case 14 -> loop();
            default -> call();
        }
    }

    /** The result depends on every operand and every local. */
    String body() {
        for (int i = 0; i < STEPS; i++) {
            step();
        }
        for (int local = 0; local < LOCALS; local++) {
            if (locals[local] != 0) {
                emit(locals[local], "load ", FIRST_LOCAL + local);
                stack.add(locals[local]);
            }
        }
        emit("iload 1, i2l, lstore ", FIRST_LOCAL);
        for (; !stack.isEmpty(); pop()) {
            convertTop('l');
            emit("lload ", FIRST_LOCAL, ", invokestatic support/Check mix (JJ)J, lstore ", FIRST_LOCAL);
        }
        emit("lload ", FIRST_LOCAL, ", lreturn");
        return code.toString();
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        for (int seed = 0; seed < PROGRAMS; seed++) {
            IntToLongFunction program = new Assembler(
                    "version 49, class public Program implements java/util/function/IntToLongFunction,"
                    + "method public applyAsLong (I)J," + new OperandForwarding(seed).body()).instantiate("Program");
            // Other arguments come late, and take compiled code down paths that it has not seen.
            Check.range("seed " + seed, 60, i -> program.applyAsLong(i < 40 ? 1 : 50 - i));
        }
    }
}
