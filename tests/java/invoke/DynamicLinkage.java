package invoke;

import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.VolatileCallSite;
import java.util.Arrays;
import java.util.function.Consumer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import support.Check;

/** Dynamic constants and call sites that javac does not emit, in hidden nestmates of this class. */
public class DynamicLinkage implements Opcodes {
    static final String OWN_NAME = "invoke/DynamicLinkage", OBJECT = "Ljava/lang/Object;";
    static final String LEADING = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;";
    static final Handle BOOTSTRAP =
            new Handle(H_INVOKESTATIC, OWN_NAME, "bootstrap", LEADING + OBJECT + "[" + OBJECT + ")" + OBJECT, false);

    static int bootstraps;
    static CallSite changing;

    private static Object bootstrap(Lookup caller, String name, Object type, Object... arguments) throws Exception {
        bootstraps++;
        return switch (name) {
            case "list" -> type + Arrays.toString(arguments);
            case "first" -> arguments[0];
            case "changing" -> changing;
            case "mistyped" -> new ConstantCallSite(MethodHandles.zero(int.class));
            case "exception" -> throw new Exception("checked");
            case "error" -> throw new AssertionError("error");
            default -> null;
        };
    }

    static Check.Case define(Consumer<MethodVisitor> body) throws Throwable {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V17, ACC_FINAL, "invoke/Generated", null, "java/lang/Object", null);
        MethodVisitor code = writer.visitMethod(ACC_STATIC, "run", "()" + OBJECT, null, null);
        body.accept(code);
        code.visitInsn(ARETURN);
        code.visitMaxs(0, 0);
        Lookup hidden = MethodHandles.lookup()
                .defineHiddenClassWithClassData(writer.toByteArray(), "data", true, ClassOption.NESTMATE);
        var run = hidden.findStatic(hidden.lookupClass(), "run", MethodType.methodType(Object.class));
        return () -> run.invokeExact();
    }

    /** Runs the code twice, to show what is remembered. */
    static void twice(String label, Consumer<MethodVisitor> body) throws Throwable {
        Check.Case run = define(body);
        bootstraps = 0;
        Check.once(label, label.startsWith("bad") ? Check.withoutMessage(run) : run);
        Check.once(label + " again", Check.withoutMessage(run));
        Check.print("bootstraps", bootstraps);
    }

    static ConstantDynamic constant(String name, String type, Object... arguments) {
        return new ConstantDynamic(name, type, BOOTSTRAP, arguments);
    }

    static void primitive(String type, String box, Object value) throws Throwable {
        twice("constant " + type, code -> {
            code.visitLdcInsn(constant("first", type, value));
            code.visitMethodInsn(INVOKESTATIC, box, "valueOf", "(" + type + ")L" + box + ";", false);
        });
    }

    public static void main(String[] args) throws Throwable {
        twice("arguments", code -> code.visitLdcInsn(constant("list", OBJECT, 1, 2L, 3f, 4d, "five",
                Type.getType("[I"), Type.getMethodType("(J)V"), BOOTSTRAP, constant("first", "J", 6))));
        twice("null", code -> code.visitLdcInsn(constant("nothing", OBJECT)));
        primitive("I", "java/lang/Integer", -1);
        primitive("J", "java/lang/Long", -2);
        primitive("D", "java/lang/Double", 0.5f);
        twice("bad type", code -> code.visitLdcInsn(constant("first", "Ljava/lang/String;", 1)));
        twice("error", code -> code.visitLdcInsn(constant("error", OBJECT)));
        twice("exception", code -> code.visitLdcInsn(constant("exception", OBJECT)));
        twice("field handle", code -> code.visitLdcInsn(new Handle(H_PUTSTATIC, OWN_NAME, "bootstraps", "I", false)));
        twice("bad handle", code -> code.visitLdcInsn(new Handle(H_INVOKESTATIC, OWN_NAME, "absent", "()V", false)));
        twice("class data", code -> code.visitLdcInsn(new ConstantDynamic("_", OBJECT, new Handle(H_INVOKESTATIC,
                "java/lang/invoke/MethodHandles", "classData", LEADING + "Ljava/lang/Class;)" + OBJECT, false))));
        for (String name : new String[] {"nothing", "mistyped", "exception", "error"}) {
            twice("bad site " + name, code -> code.visitInvokeDynamicInsn(name, "()" + OBJECT, BOOTSTRAP));
        }
        MethodType type = MethodType.methodType(Object.class);
        for (CallSite site : new CallSite[] {new MutableCallSite(type), new VolatileCallSite(type)}) {
            changing = site;
            Check.Case run = define(code -> code.visitInvokeDynamicInsn("changing", "()" + OBJECT, BOOTSTRAP));
            for (String target : new String[] {"before", "after"}) {
                site.setTarget(MethodHandles.constant(Object.class, target));
                Check.hot(site.getClass().getSimpleName(), run);
            }
        }
    }
}
