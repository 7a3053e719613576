// flags: -ea:reflection... -da:reflection.Assertions$Off -ea:java.util... -da:java.util.concurrent...
package reflection;

import support.Check;

/** The most specific -ea or -da wins, for the VM and for a class loader that takes the rules over. */
public class Assertions {
    static class Off {}

    static class Later {}

    static Object statuses() {
        return java.util.stream.Stream.of(Assertions.class, Off.class, Later.class, Check.class, String.class,
                java.util.List.class, java.util.function.Function.class, java.util.concurrent.Future.class)
                .map(Class::desiredAssertionStatus).toList();
    }

    public static void main(String[] args) {
        Check.once("from the VM", Assertions::statuses);
        Assertions.class.getClassLoader().setClassAssertionStatus(Later.class.getName(), false);
        Check.once("from the loader", Assertions::statuses);
        Check.once("fails", Check.doing(() -> {
            assert args.length > 0 : "message";
        }));
    }
}
