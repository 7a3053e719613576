// flags: -Xmx32m
package memory;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import support.Assembler;
import support.Check;
import support.Garbage;

/** Objects that only a frame holds, in each shape of frame, survive a collection at each kind of instruction. */
public class FramesAreRoots {
    static final String SELF = "memory/FramesAreRoots";
    static final String MAKE = "invokestatic " + SELF + " make (I)Ljava/lang/Object;,";
    static final String USE = "invokestatic " + SELF + " use (Ljava/lang/Object;)V,";
    static final String COLLECT = "invokestatic " + SELF + " collect ()V,";
    static final int WARM_UP = 600;

    static final List<WeakReference<int[]>> made = new ArrayList<>();
    static boolean isArmed;
    static long digest;
    public static Object sink;

    public static Object make(int value) {
        int[] object = {value, made.size()};
        if (isArmed) made.add(new WeakReference<>(object));
        return object;
    }

    /** A weak reference shows a missed root, even if nothing has overwritten the object yet. */
    public static void use(Object object) {
        int[] array = (int[]) object;
        if (isArmed && !made.get(array[1]).refersTo(array)) throw new AssertionError("lost " + array[0]);
        digest = digest * 31 + array[0];
    }

    public static void collect() {
        if (isArmed) Garbage.collectAndOverwrite();
    }

    public static void collectAndThrow() {
        collect();
        if (isArmed) throw new IllegalStateException();
    }

    /** Local 1 is 1 in the round that collects, and 0 before. Each event leaves the stack as it was. */
    static Map<String, String> events() {
        Map<String, String> events = new LinkedHashMap<>();
        events.put("a call", COLLECT);
        events.put("a call that is reached late", "iload 1, ifeq skip," + COLLECT + "skip:,");
        events.put("a native call", "iload 1, ifeq skip, invokestatic java/lang/System gc ()V, skip:,");
        events.put("allocations", repeated("sipush 4000, newarray byte, putstatic " + SELF + " sink Ljava/lang/Object;,"));
        events.put("nested allocations",
                repeated("iconst_2, sipush 500, multianewarray [[I 2, putstatic " + SELF + " sink Ljava/lang/Object;,"));
        events.put("initialisation by getstatic", "iload 1, ifeq skip, getstatic Late field I, pop, skip:,");
        events.put("initialisation by new", "iload 1, ifeq skip, new Late, pop, skip:,");
        events.put("initialisation with arguments", "iload 1, ifeq skip, bipush 77," + MAKE
                + "lconst_1, invokestatic Late take (Ljava/lang/Object;J)V, skip:,");
        return events;
    }

    static String repeated(String code) {
        return "iload 1, sipush 9000, imul, istore 2, again:," + code + "iinc 2 -1, iload 2, ifgt again,";
    }

    /** An exception empties the stack, so these suit only references in locals. */
    static Map<String, String> exceptions() {
        Map<String, String> events = new LinkedHashMap<>();
        events.put("a call that throws", caught("invokestatic " + SELF + " collectAndThrow ()V,"));
        events.put("a division that throws", caught("iconst_1, iload 1, iconst_1, isub, idiv, pop,"));
        return events;
    }

    static String caught(String code) {
        return "catch java/lang/RuntimeException start end handler, start:," + code + "end:, goto after, handler:,"
                + COLLECT + "invokevirtual java/lang/Object toString ()Ljava/lang/String;, pop, after:,";
    }

    static String onTheStack(int count, String event) {
        StringBuilder code = new StringBuilder();
        for (int i = 0; i < count; i++) code.append("bipush " + i + "," + MAKE + (i % 3 == 0 ? "lconst_1," : ""));
        code.append(event);
        for (int i = count - 1; i >= 0; i--) code.append(i % 3 == 0 ? "pop2," : "").append(USE);
        return code.toString();
    }

    /** Every other slot holds a number, so that a map that is off by one is wrong everywhere. */
    static String inLocals(int count, String event) {
        StringBuilder code = new StringBuilder();
        for (int i = 0; i < count; i++) {
            code.append("sipush " + i + ", dup, istore " + (6 + 2 * i) + "," + MAKE + "astore " + (7 + 2 * i) + ",");
        }
        code.append(event);
        for (int i = 0; i < count; i++) code.append("aload " + (7 + 2 * i) + "," + USE);
        return code.toString();
    }

    /** Slot 4 holds a reference at one jsr and a number at the other. Only the first is reached in the last round. */
    static String inASubroutine(String event) {
        return "iload 1, ifeq numeric, iconst_5," + MAKE + "astore 4, jsr routine, aload 4," + USE + "goto out,"
                + "numeric:, iconst_3, istore 4, jsr routine, iinc 4 1, goto out,"
                + "routine:, astore 3," + inLocals(2, event) + "ret 3, out:,";
    }

    static void check(String label, String body) throws Exception {
        IntUnaryOperator method = new Assembler("version 49, class public Late, field public static field I,"
                + "method static <clinit> ()V," + COLLECT + "return,"
                + "method public static take (Ljava/lang/Object;J)V, aload 0," + USE + "return,"
                + "class public Holder implements java/util/function/IntUnaryOperator,"
                + "method public applyAsInt (I)I," + body + "iconst_0, ireturn").instantiate("Holder");
        isArmed = false;
        for (int i = 0; i < WARM_UP; i++) method.applyAsInt(0);
        isArmed = true;
        Check.once(label, () -> method.applyAsInt(1) + digest);
        made.clear();
    }

    public static void main(String[] args) throws Exception {
        for (Map.Entry<String, String> event : events().entrySet()) {
            check("deep operands at " + event.getKey(), onTheStack(70, event.getValue()));
            check("a few of each at " + event.getKey(), inLocals(3, onTheStack(3, event.getValue())));
        }
        Map<String, String> all = events();
        all.putAll(exceptions());
        for (Map.Entry<String, String> event : all.entrySet()) {
            check("many locals at " + event.getKey(), inLocals(140, event.getValue()));
            check("a subroutine at " + event.getKey(), inASubroutine(event.getValue()));
        }
        check("only a handler uses it", "catch any start end handler, iconst_5," + MAKE + "astore 3, start:,"
                + "invokestatic " + SELF + " collectAndThrow ()V, end:, goto out, handler:, pop, aload 3," + USE + "out:,");
        check("not yet constructed", "new java/util/concurrent/atomic/AtomicReference, dup, iconst_5," + MAKE + COLLECT
                + "invokespecial java/util/concurrent/atomic/AtomicReference <init> (Ljava/lang/Object;)V,"
                + "invokevirtual java/util/concurrent/atomic/AtomicReference get ()Ljava/lang/Object;," + USE);
        check("a reference on one path only", "iload 1, ifeq numeric, iconst_5," + MAKE + "astore 3, goto join,"
                + "numeric:, bipush 99, istore 3, join:," + onTheStack(2, COLLECT));
    }
}
