// java: 21 25
package language;

import java.util.List;
import support.Check;

/** Switches on patterns link through bootstrap methods of their own. */
public class NewerSyntax {
    sealed interface Shape {}

    record Circle(int radius) implements Shape {}

    record Pair(Shape left, Shape right) implements Shape {}

    enum Nothing implements Shape { EMPTY, UNKNOWN }

    static int size(Shape shape) {
        return switch (shape) {
            case null -> -1;
            case Circle(int radius) when radius > 10 -> 100;
            case Circle circle -> circle.radius();
            case Pair(Circle(int radius), Shape other) -> 2 * radius + size(other);
            case Pair(Shape left, Shape right) -> size(left) + size(right);
            case Nothing.EMPTY -> 0;
            case Nothing other -> other.ordinal();
        };
    }

    public static void main(String[] args) {
        List<Shape> shapes = List.of(new Circle(3), new Circle(30), Nothing.EMPTY, Nothing.UNKNOWN,
                new Pair(new Circle(4), null), new Pair(Nothing.UNKNOWN, new Circle(5)));
        Check.range("patterns", Check.ROUNDS, i -> size(shapes.get(i % shapes.size())));
        Check.print("version", Runtime.version().feature() + " " + System.getProperty("java.vm.specification.version"));
    }
}
