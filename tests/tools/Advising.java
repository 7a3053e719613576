import static net.bytebuddy.matcher.ElementMatchers.named;

import net.bytebuddy.agent.ByteBuddyAgent;
import net.bytebuddy.agent.builder.AgentBuilder;
import net.bytebuddy.asm.Advice;

/** Installs a Byte Buddy agent in a VM that is running, and takes it out again. */
public class Advising {
    static class Doubling {
        @Advice.OnMethodExit
        static void exit(@Advice.Return(readOnly = false) int result) { result *= 2; }
    }

    static class Early { static int value() { return 1; } }
    static class Late { static int value() { return 10; } }

    static long sum() {
        long sum = 0;
        for (int i = 0; i < 1_000_000; i++) sum += Early.value();
        return sum;
    }

    public static void main(String[] arguments) {
        System.out.println(sum());
        var tool = ByteBuddyAgent.install();
        var retransforming = AgentBuilder.RedefinitionStrategy.RETRANSFORMATION;
        var agent = new AgentBuilder.Default().disableClassFormatChanges().with(retransforming)
                .type(named("Advising$Early").or(named("Advising$Late")))
                .transform((builder, type, loader, module, domain) -> builder.visit(Advice.to(Doubling.class).on(named("value"))))
                .installOn(tool);
        System.out.println(sum() + " " + Late.value());
        agent.reset(tool, retransforming);
        System.out.println(sum() + " " + Late.value());
    }
}
