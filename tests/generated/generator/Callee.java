package generator;

import org.objectweb.asm.Type;

/** A method that generated code may call. Its cost is roughly the bytecodes that one call executes. */
record Callee(int opcode, String owner, String name, String descriptor, int cost) {
    Type result() {
        return Types.onStack(Type.getReturnType(descriptor));
    }
}
