package generator;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/** All of one program's random choices. */
final class Dice {
    // Each program scales every entry of every menu by one of these, so that it is rich in a few features.
    private static final int[] TASTES = {1, 4, 8, 8, 8, 32};

    private final SplittableRandom random;
    private final long taste;

    Dice(long seed) {
        random = new SplittableRandom(seed);
        taste = random.nextLong();
    }

    int below(int limit) {
        return random.nextInt(limit);
    }

    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    boolean oneIn(int n) {
        return below(n) == 0;
    }

    long bits() {
        return random.nextLong() >> below(64);
    }

    int of(int... options) {
        return options[below(options.length)];
    }

    <T> T of(List<T> options) {
        return options.get(below(options.size()));
    }

    /** Prefers the end of the list. */
    <T> T recent(List<T> options) {
        int size = options.size();
        return options.get(size - 1 - below(oneIn(2) ? size : Math.min(size, 3)));
    }

    Menu menu(String name) {
        return new Menu(name);
    }

    <T> Choice<T> choice(String name) {
        return new Choice<>(menu(name));
    }

    /** A menu whose alternatives give a value. */
    static final class Choice<T> {
        private final Menu menu;
        private T chosen;

        private Choice(Menu menu) {
            this.menu = menu;
        }

        Choice<T> add(int weight, Supplier<T> action) {
            return addIf(true, weight, action);
        }

        Choice<T> addIf(boolean isPossible, int weight, Supplier<T> action) {
            menu.addIf(isPossible, weight, () -> chosen = action.get());
            return this;
        }

        T get() {
            menu.run();
            return chosen;
        }
    }

    /** Runs one of several weighted alternatives. */
    final class Menu {
        private final List<Runnable> actions = new ArrayList<>();
        private final List<Integer> bounds = new ArrayList<>();
        private final String name;
        private int total;

        private Menu(String name) {
            this.name = name;
        }

        Menu add(int weight, Runnable action) {
            long entry = taste + name.hashCode() * 64L + actions.size();
            total += weight * TASTES[new SplittableRandom(entry).nextInt(TASTES.length)];
            actions.add(action);
            bounds.add(total);
            return this;
        }

        Menu addIf(boolean isPossible, int weight, Runnable action) {
            return add(isPossible ? weight : 0, action);
        }

        void run() {
            int roll = below(total);
            int index = 0;
            while (bounds.get(index) <= roll) index++;
            actions.get(index).run();
        }
    }
}
