package support;

import java.util.ArrayList;
import java.util.List;

/**
 * A family of small assembled methods with one signature, each called with the edge values of its parameters.
 * The second parameter follows the first in the slots.
 */
public final class Kernels {
    /** Enough to take each kernel past a low threshold, with calls to spare. */
    private static final int LEAST_CALLS = 70;

    public interface Dispatcher {
        long call(int kernel, int firstEdge, int secondEdge);
    }

    private final Primitive result;
    private final Primitive[] parameters;
    private final List<String> bodies = new ArrayList<>();

    public Kernels(Primitive result, Primitive... parameters) {
        this.result = result;
        this.parameters = parameters;
    }

    /** Adds a method whose code ends with the result on the stack. */
    public Kernels add(String body) {
        bodies.add(body);
        return this;
    }

    /** Prints a digest of every kernel's result for every combination of edge values. */
    public void check(String label) throws ReflectiveOperationException {
        Dispatcher dispatcher = new Assembler(source()).instantiate("Family");
        int firsts = parameters[0].edgeCount;
        int seconds = parameters.length > 1 ? parameters[1].edgeCount : 1;
        int calls = Math.max(firsts * seconds, LEAST_CALLS);
        Check.range(label, bodies.size() * calls, i -> dispatcher.call(i / calls, i % firsts, i / firsts % seconds));
    }

    private String source() {
        String descriptor = "(";
        String arguments = "";
        for (int i = 0; i < parameters.length; i++) {
            descriptor += parameters[i].descriptor;
            arguments += Primitive.INT.load(2 + i) + parameters[i].readEdge();
        }
        descriptor += ")" + result.descriptor;

        StringBuilder methods = new StringBuilder();
        StringBuilder table = new StringBuilder("iload 1, tableswitch 0 k0");
        StringBuilder calls = new StringBuilder();
        for (int i = 0; i < bodies.size(); i++) {
            methods.append(
                    "method static k" + i + " " + descriptor + "," + bodies.get(i) + "," + result.prefix + "return,");
            table.append(" k" + i);
            calls.append("k" + i + ":, invokestatic Family k" + i + " " + descriptor + ", goto end,");
        }
        return "class public Family implements support/Kernels$Dispatcher," + methods + "method public call (III)J,"
                + arguments + table + "," + calls + "end:," + result.toBits() + "lreturn";
    }
}
