import harness.Benchmark;
import java.util.Random;

/** Megamorphic interface and virtual calls: evaluating random syntax trees. */
public final class ExpressionTrees extends Benchmark {
    interface Expression {
        int evaluate(int[] variables);
    }

    record Constant(int value) implements Expression {
        public int evaluate(int[] variables) {
            return value;
        }
    }

    record Variable(int index) implements Expression {
        public int evaluate(int[] variables) {
            return variables[index];
        }
    }

    record IfEven(Expression test, Expression then, Expression otherwise) implements Expression {
        public int evaluate(int[] variables) {
            return (test.evaluate(variables) % 2 == 0 ? then : otherwise).evaluate(variables);
        }
    }

    record Binary(Operator operator, Expression left, Expression right) implements Expression {
        public int evaluate(int[] variables) {
            return operator.apply(left.evaluate(variables), right.evaluate(variables));
        }
    }

    enum Operator {
        ADD {
            int apply(int a, int b) {
                return a + b;
            }
        },
        SUBTRACT {
            int apply(int a, int b) {
                return a - b;
            }
        },
        MULTIPLY {
            int apply(int a, int b) {
                return a * b;
            }
        },
        MAXIMUM {
            int apply(int a, int b) {
                return Math.max(a, b);
            }
        };

        abstract int apply(int a, int b);
    }

    private final Random random = new Random(6);
    private final Expression[] formulas = new Expression[8];

    ExpressionTrees() {
        super("ExpressionTrees", 894741467055L);
        for (int i = 0; i < formulas.length; i++) {
            formulas[i] = randomTree(6);
        }
    }

    private Expression randomTree(int depth) {
        if (depth == 0) {
            return random.nextBoolean() ? new Constant(random.nextInt(100)) : new Variable(random.nextInt(3));
        }
        if (random.nextInt(6) == 0) {
            return new IfEven(randomTree(depth - 1), randomTree(depth - 1), randomTree(depth - 1));
        }
        return new Binary(Operator.values()[random.nextInt(4)], randomTree(depth - 1), randomTree(depth - 1));
    }

    @Override
    protected long iterate() {
        long total = 0;
        for (int i = 0; i < 800; i++) {
            int[] variables = {i, i * 3 + 1, i / 7};
            for (Expression formula : formulas) {
                total += formula.evaluate(variables);
            }
        }
        return total;
    }

    public static void main(String[] args) throws Exception {
        new ExpressionTrees().run(args);
    }
}
