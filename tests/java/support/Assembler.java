package support;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringTokenizer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Assembles the classes that javac will not emit, and loads them. Commas and line ends separate statements:
 *
 * <pre>
 * version 49                           (for the classes that follow; 61 at first)
 * class public a/Name extends Super implements One Two
 * nesthost Host, nestmember Member, permits Subclass
 * field public static count I
 * method public static twice (I)I
 *   catch java/lang/Error start end handler    (or: catch any ...)
 *   start:, iload 0, ldc int 2, imul, ireturn
 *   getstatic Owner name I, invokestatic Owner name ()V [interface], newarray int, multianewarray [[I 2
 *   ldc handle invokestatic Owner name ()V [interface], invokedynamic name ()V Owner bootstrap DESCRIPTOR
 *   tableswitch LOW DEFAULT LABEL..., lookupswitch DEFAULT KEY LABEL...
 * </pre>
 *
 * ASM picks the short and the wide forms. A class gets a public constructor that takes nothing. After
 * {@code limits MAX_STACK MAX_LOCALS}, ASM computes nothing for the classes that follow, so their code may be
 * unsound, and they spell out each stack map frame: {@code frame integer java/lang/String | null}.
 */
public final class Assembler extends ClassLoader implements Opcodes {
    private static final Map<String, Integer> CONSTANTS = new HashMap<>();

    static {
        for (Field field : Opcodes.class.getFields()) {
            try {
                if (field.get(null) instanceof Integer value) {
                    CONSTANTS.put(field.getName().toLowerCase(Locale.ROOT), value);
                }
            } catch (IllegalAccessException e) {
                throw new AssertionError(e);
            }
        }
    }

    private final Map<String, byte[]> classFiles = new HashMap<>();
    private final Map<String, Label> labels = new HashMap<>();
    private int version = V17;
    private int maxStack = -1;
    private int maxLocals;
    private String className;
    private ClassWriter writer;
    private MethodVisitor code;

    public Assembler(String source) {
        super("assembler", Assembler.class.getClassLoader());
        for (StringTokenizer statements = new StringTokenizer(source, ",\n"); statements.hasMoreTokens(); ) {
            String statement = statements.nextToken().trim();
            if (!statement.isEmpty()) {
                assemble(statement.split(" "));
            }
        }
        endClass();
    }

    public byte[] classFile(String name) {
        return classFiles.get(name);
    }

    /** Makes an object of an assembled class, for use through an interface that it implements. */
    @SuppressWarnings("unchecked")
    public <T> T instantiate(String name) throws ReflectiveOperationException {
        return (T) loadClass(name).getConstructor().newInstance();
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] bytes = classFiles.get(name);
        if (bytes == null) {
            throw new ClassNotFoundException(name);
        }
        return defineClass(name, bytes, 0, bytes.length);
    }

    @SuppressWarnings("deprecation")
    private void assemble(String[] words) {
        int last = words.length - 1;
        switch (words[0]) {
            case "version" -> version = Integer.parseInt(words[1]);
            case "limits" -> {
                maxStack = Integer.parseInt(words[1]);
                maxLocals = Integer.parseInt(words[2]);
            }
            case "frame" -> frame(Arrays.asList(words));
            case "nesthost" -> writer.visitNestHost(words[1]);
            case "nestmember" -> writer.visitNestMember(words[1]);
            case "permits" -> writer.visitPermittedSubclass(words[1]);
            case "class" -> beginClass(words);
            case "field" -> writer.visitField(access(words), words[last - 1], words[last], null, null);
            case "method" -> {
                endMethod();
                code = writer.visitMethod(access(words), words[last - 1], words[last], null, null);
            }
            case "catch" -> code.visitTryCatchBlock(label(words[2]), label(words[3]), label(words[4]),
                    words[1].equals("any") ? null : words[1]);
            default -> {
                if (words[0].endsWith(":")) {
                    code.visitLabel(label(words[0].substring(0, words[0].length() - 1)));
                } else {
                    instruction(CONSTANTS.get(words[0]), words);
                }
            }
        }
    }

    private void instruction(int opcode, String[] words) {
        if (words.length == 1) {
            code.visitInsn(opcode);
        } else if (opcode >= IFEQ && opcode <= JSR || opcode == IFNULL || opcode == IFNONNULL) {
            code.visitJumpInsn(opcode, label(words[1]));
        } else if (opcode >= GETSTATIC && opcode <= PUTFIELD) {
            code.visitFieldInsn(opcode, words[1], words[2], words[3]);
        } else if (opcode >= INVOKEVIRTUAL && opcode <= INVOKEINTERFACE) {
            code.visitMethodInsn(opcode, words[1], words[2], words[3], opcode == INVOKEINTERFACE || words.length > 4);
        } else {
            switch (opcode) {
                case BIPUSH, SIPUSH -> code.visitIntInsn(opcode, Integer.parseInt(words[1]));
                case NEWARRAY -> code.visitIntInsn(opcode, CONSTANTS.get("t_".concat(words[1])));
                case LDC -> code.visitLdcInsn(words[1].equals("handle") ? handle(words) : constant(words[1], words[2]));
                case INVOKEDYNAMIC -> code.visitInvokeDynamicInsn(words[1], words[2],
                        new Handle(H_INVOKESTATIC, words[3], words[4], words[5], false));
                case IINC -> code.visitIincInsn(Integer.parseInt(words[1]), Integer.parseInt(words[2]));
                case NEW, ANEWARRAY, CHECKCAST, INSTANCEOF -> code.visitTypeInsn(opcode, words[1]);
                case MULTIANEWARRAY -> code.visitMultiANewArrayInsn(words[1], Integer.parseInt(words[2]));
                case TABLESWITCH -> tableSwitch(words);
                case LOOKUPSWITCH -> lookupSwitch(words);
                default -> code.visitVarInsn(opcode, Integer.parseInt(words[1]));
            }
        }
    }

    private void frame(List<String> words) {
        int bar = words.indexOf("|");
        Object[] locals = types(words.subList(1, bar));
        Object[] stack = types(words.subList(bar + 1, words.size()));
        code.visitFrame(F_NEW, locals.length, locals, stack.length, stack);
    }

    private static Object[] types(List<String> names) {
        Object[] types = names.toArray(new Object[0]);
        for (int i = 0; i < types.length; i++) {
            types[i] = CONSTANTS.containsKey(types[i]) ? CONSTANTS.get(types[i]) : types[i];
        }
        return types;
    }

    private void tableSwitch(String[] words) {
        Label[] targets = new Label[words.length - 3];
        for (int i = 0; i < targets.length; i++) {
            targets[i] = label(words[3 + i]);
        }
        int low = Integer.parseInt(words[1]);
        code.visitTableSwitchInsn(low, low + targets.length - 1, label(words[2]), targets);
    }

    private void lookupSwitch(String[] words) {
        int[] keys = new int[words.length / 2 - 1];
        Label[] targets = new Label[keys.length];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = Integer.parseInt(words[2 + 2 * i]);
            targets[i] = label(words[3 + 2 * i]);
        }
        code.visitLookupSwitchInsn(label(words[1]), keys, targets);
    }

    private static Object constant(String type, String text) {
        return switch (type) {
            case "int" -> Integer.valueOf(text);
            case "long" -> Long.valueOf(text);
            case "float" -> Float.valueOf(text);
            case "double" -> Double.valueOf(text);
            case "string" -> text;
            default -> throw new IllegalArgumentException(type);
        };
    }

    private static Handle handle(String[] words) {
        int kind = CONSTANTS.get("h_".concat(words[2]));
        return new Handle(kind, words[3], words[4], words[5], kind == H_INVOKEINTERFACE || words.length > 6);
    }

    private Label label(String name) {
        if (!labels.containsKey(name)) {
            labels.put(name, new Label());
        }
        return labels.get(name);
    }

    private static int access(String[] words) {
        int flags = 0;
        for (String word : words) {
            flags |= CONSTANTS.getOrDefault("acc_".concat(word), 0);
        }
        return flags;
    }

    private void beginClass(String[] words) {
        endClass();
        List<String> rest = new ArrayList<>(Arrays.asList(words).subList(1, words.length));
        while (CONSTANTS.containsKey("acc_".concat(rest.get(0)))) {
            rest.remove(0);
        }
        className = rest.get(0);
        String superName = rest.contains("extends") ? rest.get(2) : "java/lang/Object";
        int firstInterface = rest.contains("implements") ? rest.indexOf("implements") + 1 : rest.size();
        String[] interfaces = rest.subList(firstInterface, rest.size()).toArray(new String[0]);

        // Stack maps came with version 50, and ASM cannot compute them for subroutines.
        int computed = version < V1_6 ? ClassWriter.COMPUTE_MAXS : ClassWriter.COMPUTE_FRAMES;
        writer = new ClassWriter(maxStack < 0 ? computed : 0);
        writer.visit(version, access(words), className, null, superName, interfaces);
        if ((access(words) & ACC_INTERFACE) == 0) {
            code = writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
            code.visitVarInsn(ALOAD, 0);
            code.visitMethodInsn(INVOKESPECIAL, superName, "<init>", "()V", false);
            code.visitInsn(RETURN);
        }
    }

    private void endMethod() {
        if (code != null) {
            code.visitMaxs(maxStack, maxLocals);
            code = null;
            labels.clear();
        }
    }

    private void endClass() {
        endMethod();
        if (writer != null) {
            classFiles.put(className.replace('/', '.'), writer.toByteArray());
        }
    }
}
