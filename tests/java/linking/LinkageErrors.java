package linking;

import java.util.function.IntUnaryOperator;
import support.Assembler;
import support.Check;

/** A bad reference fails where and when it is executed, every time, with the error that JVMS 5.4 names. */
public class LinkageErrors {
    private static final String LIBRARY = """
            class public q/Target
              field private static secret I, field public static final constant I, field public member I
              method private static hidden ()V, return
              method static local ()V, return
              method protected static guarded ()V, return
              method public static shared ()V, return
              method public instance ()V, return
              method public static native unbound ()V
            class q/Internal
            class public abstract q/Abstract
              method public abstract run ()V
            class public q/Incomplete extends q/Abstract
            class public interface abstract q/One
              method public run ()V, return
            class public interface abstract q/Two
              method public run ()V, return
            class public interface abstract q/Required
              method public abstract run ()V
            class public q/Conflicted implements q/One q/Two
            class public q/Lacking implements q/Required
            class public q/NotPublic implements q/Required
              method run ()V, return
            class public q/ExtendsFinal extends java/lang/String
            class public q/ExtendsInterface extends q/One
            class public q/ImplementsClass implements q/Target
            class public q/Circular extends q/Circular2
            class public q/Circular2 extends q/Circular
            class public q/Orphan extends q/Absent
            """;

    static void check(String code) throws Exception {
        IntUnaryOperator caller = new Assembler(LIBRARY + "class public p/Caller implements "
                + "java/util/function/IntUnaryOperator, method public applyAsInt (I)I, iload 1, ifeq skip,"
                + code + ", iconst_1, ireturn, skip:, iconst_0, ireturn").instantiate("p.Caller");
        Check.hot("not executed", () -> caller.applyAsInt(0));
        for (int attempt = 0; attempt < 2; attempt++) {
            Check.once(code, Check.withoutMessage(() -> caller.applyAsInt(1)));
        }
    }

    static String make(String name) {
        return "new " + name + ", dup, invokespecial " + name + " <init> ()V,";
    }

    public static void main(String[] args) throws Exception {
        check("new q/Absent");
        check("aload 0, instanceof q/Absent");
        check("aconst_null, checkcast q/Absent");
        check("iconst_1, anewarray q/Absent");
        check("new q/Internal");
        check("new q/Abstract");
        check("new q/One");
        check("getstatic q/Target absent I");
        check("getstatic q/Target constant J");
        check("getstatic q/Target secret I");
        check("getstatic q/Target member I");
        check("iconst_1, putstatic q/Target constant I");
        check(make("q/Target") + "getfield q/Target constant I");
        check("invokestatic q/Target absent ()V");
        check("invokestatic q/Target hidden ()V");
        check("invokestatic q/Target local ()V");
        check("invokestatic q/Target guarded ()V");
        check("invokestatic q/Target instance ()V");
        check("invokestatic q/Target unbound ()V");
        check("invokestatic jdk/internal/misc/VM isBooted ()Z");
        check(make("q/Target") + "invokevirtual q/Target shared ()V");
        check(make("q/Conflicted") + "invokevirtual q/One run ()V");
        check(make("q/Target") + "invokeinterface q/Target instance ()V");
        check("aload 0, invokeinterface q/One run ()V");
        check(make("q/Incomplete") + "invokevirtual q/Abstract run ()V");
        check(make("q/Lacking") + "invokeinterface q/Required run ()V");
        check(make("q/NotPublic") + "invokeinterface q/Required run ()V");
        check(make("q/Conflicted") + "invokevirtual q/Conflicted run ()V");
        for (String name : new String[] {"ExtendsFinal", "ExtendsInterface", "ImplementsClass", "Circular", "Orphan"}) {
            check("new q/" + name);
        }
    }
}
