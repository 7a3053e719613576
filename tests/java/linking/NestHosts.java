package linking;

import java.util.concurrent.Callable;
import support.Assembler;
import support.Check;

/** When a private member is refused because a class is not in the nest that it claims, the error says why. */
public class NestHosts {
    private static final String HOSTS = """
            class public p/Host, nestmember p/Keeper, nestmember p/Visitor
            class public p/Childless
            class public q/Abroad, nestmember p/Keeper, nestmember p/Visitor
            class q/Local
            """;

    static void visit(String visitorHost, String keeperHost, String access) throws Exception {
        Callable<?> visitor = new Assembler(HOSTS + """
                class public p/Keeper, nesthost %s
                  field private static secret Ljava/lang/String;
                  method private static tell ()Ljava/lang/String;, ldc string told, areturn
                class public p/Visitor implements java/util/concurrent/Callable, nesthost %s
                  method public call ()Ljava/lang/Object;, %s, areturn
                """.formatted(keeperHost, visitorHost, access)).instantiate("p.Visitor");
        Check.hot(visitorHost + " visits " + keeperHost, () -> {
            try {
                return visitor.call();
            } catch (IllegalAccessError e) {
                return e.getMessage().replaceAll("@\\p{XDigit}+", "");
            }
        });
    }

    public static void main(String[] args) throws Exception {
        for (String host : new String[] {"p/Host", "p/Childless", "q/Abroad", "q/Local", "p/Missing", "[Lp/Host;"}) {
            visit(host, "p/Host", "invokestatic p/Keeper tell ()Ljava/lang/String;");
            visit("p/Host", host, "getstatic p/Keeper secret Ljava/lang/String;");
        }
        visit("p/Missing", "p/Childless", "invokestatic p/Keeper tell ()Ljava/lang/String;");
    }
}
