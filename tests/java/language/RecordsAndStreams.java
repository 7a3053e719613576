package language;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import support.Check;

/** Everyday modern Java: records, sealed types, enums, streams, patterns and printf. */
public class RecordsAndStreams {
    enum Colour { RED, GREEN, BLUE }

    sealed interface Shape permits Circle, Square {}

    record Circle(double radius) implements Shape {
        Circle {
            if (radius < 0) throw new IllegalArgumentException("negative radius");
        }
    }

    record Square(int side, String label) implements Shape {}

    record Everything(byte b, short s, char c, long l, float f, boolean z, List<Shape> shapes) {}

    record Empty() {}

    static Everything everything(int i) {
        return new Everything((byte) i, (short) -i, 'c', (long) i << 32, i / 0f, i > 0,
                List.of(new Circle(i), new Square(i, null)));
    }

    static double area(Shape shape) {
        return shape instanceof Circle c ? 3 * c.radius() * c.radius() : Math.pow(((Square) shape).side(), 2);
    }

    public static void main(String[] args) {
        Check.print("toString", everything(0) + " " + new Empty());
        Check.range("hashCode", Check.ROUNDS, i -> everything(i).hashCode());
        Check.range("equals", Check.ROUNDS, i -> everything(i % 3).equals(everything(i % 5)) ? 1 : 0);
        Check.hot("signed zeros differ", () -> new Circle(0.0).equals(new Circle(-0.0)));
        Check.hot("compact constructor", () -> new Circle(-1));

        List<Shape> shapes = IntStream.range(0, 3000)
                .<Shape>mapToObj(i -> i % 3 == 0 ? new Circle(i % 50) : new Square(i % 40, "s" + i % 4))
                .toList();
        Check.print("grouped",
                shapes.stream().collect(Collectors.groupingBy(shape -> shape.getClass().getSimpleName(),
                        TreeMap::new, Collectors.summingDouble(RecordsAndStreams::area))));
        Check.print("largest", shapes.stream().distinct()
                .sorted(Comparator.comparingDouble(RecordsAndStreams::area).reversed()).limit(3).toList());
        Check.print("flattened", Stream.iterate(1, i -> i + 1).takeWhile(i -> i < 100)
                .flatMap(i -> Stream.generate(() -> i).limit(i)).mapToInt(i -> i).summaryStatistics().getSum());
        Check.print("parallel", LongStream.range(0, 100_000).parallel().filter(i -> i % 3 == 0).map(i -> i * i).sum());

        Map<Colour, Long> byColour = IntStream.range(0, 1000).mapToObj(i -> Colour.values()[i * i % 3])
                .collect(Collectors.groupingBy(c -> c, () -> new EnumMap<>(Colour.class), Collectors.counting()));
        Check.print("enums", byColour + " " + EnumSet.complementOf(EnumSet.of(Colour.valueOf("GREEN"))));
        Check.print("regex", Pattern.compile("(\\w+)@(\\w+)").matcher("ann@home, bob@work").replaceAll("$2:$1"));
        System.out.printf(Locale.ROOT, "%-6s|%,12d|%08.3f|%x|%e|%b%n", "left", 1234567L, Math.PI, -1, 1e-7, null);
    }
}
