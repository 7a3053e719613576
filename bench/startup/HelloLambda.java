package startup;

import java.util.function.UnaryOperator;

/** Adds the cost of linking a first lambda and a first string concatenation. */
public final class HelloLambda {
    public static void main(String[] args) {
        UnaryOperator<String> greet = name -> "Hello, " + name + "!";
        System.out.println(greet.apply("World"));
    }
}
