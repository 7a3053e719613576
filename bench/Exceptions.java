import harness.Benchmark;
import java.util.Random;

/** Throwing, wrapping and catching: validating input of which a part is bad. */
public final class Exceptions extends Benchmark {
    static final class InvalidQuantity extends Exception {
        InvalidQuantity(String message, Throwable cause) {
            super(message, cause);
        }
    }

    final class Transaction implements AutoCloseable {
        @Override
        public void close() {
            closed++;
        }
    }

    private final String[] inputs = new String[12_000];
    private int closed;

    Exceptions() {
        super("Exceptions", 4377431L);
        Random random = new Random(10);
        for (int i = 0; i < inputs.length; i++) {
            inputs[i] = random.nextInt(10) == 0 ? "n/a" : Integer.toString(random.nextInt(1000) - 100);
        }
    }

    private static int parseQuantity(String text) throws InvalidQuantity {
        try {
            int quantity = Integer.parseInt(text);
            if (quantity < 0) {
                throw new InvalidQuantity("negative", null);
            }
            return quantity;
        } catch (NumberFormatException e) {
            throw new InvalidQuantity("not a number", e);
        }
    }

    private int book(String text) throws InvalidQuantity {
        try (Transaction transaction = new Transaction()) {
            return parseQuantity(text);
        }
    }

    @Override
    protected long iterate() {
        closed = 0;
        long total = 0;
        for (String input : inputs) {
            try {
                total += book(input);
            } catch (InvalidQuantity e) {
                total -= e.getCause() == null ? 1 : e.getMessage().length();
            }
        }
        return total + closed;
    }

    public static void main(String[] args) throws Exception {
        new Exceptions().run(args);
    }
}
