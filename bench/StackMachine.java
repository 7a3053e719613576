import harness.Benchmark;

/** A switch in a loop: a small bytecode interpreter that sums squares. */
public final class StackMachine extends Benchmark {
    private static final int PUSH = 0, LOAD = 1, STORE = 2, ADD = 3, MULTIPLY = 4, DUPLICATE = 5, JUMP_IF_LESS = 6,
            HALT = 7;

    private final int[] program = {
        LOAD, 0, DUPLICATE, MULTIPLY, LOAD, 1, ADD, STORE, 1,
        LOAD, 0, PUSH, 1, ADD, DUPLICATE, STORE, 0,
        PUSH, 150_000, JUMP_IF_LESS, 0,
        LOAD, 1, HALT,
    };
    private final long[] stack = new long[16];
    private int depth;

    StackMachine() {
        super("StackMachine", 1124988750025000L);
    }

    private void push(long value) {
        stack[depth++] = value;
    }

    private long pop() {
        return stack[--depth];
    }

    @Override
    protected long iterate() {
        long[] variables = new long[2];
        int pc = 0;
        while (true) {
            switch (program[pc++]) {
                case PUSH -> push(program[pc++]);
                case LOAD -> push(variables[program[pc++]]);
                case STORE -> variables[program[pc++]] = pop();
                case ADD -> push(pop() + pop());
                case MULTIPLY -> push(pop() * pop());
                case DUPLICATE -> push(stack[depth - 1]);
                case JUMP_IF_LESS -> {
                    long limit = pop();
                    pc = pop() < limit ? program[pc] : pc + 1;
                }
                case HALT -> {
                    return pop();
                }
                default -> throw new IllegalStateException("bad instruction at " + (pc - 1));
            }
        }
    }

    public static void main(String[] args) throws Exception {
        new StackMachine().run(args);
    }
}
