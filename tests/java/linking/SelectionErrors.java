package linking;

import java.util.concurrent.Callable;
import support.Assembler;
import support.Check;

/** Where several rules of method selection apply to one call, the right one comes first (JVMS 6.5). */
public class SelectionErrors {
    private static final String CLASSES = """
            class public interface abstract p/Port
              method public abstract value ()Ljava/lang/Object;
            class public abstract p/Shy implements p/Port
              method protected abstract value ()Ljava/lang/Object;
            class public p/ShyAndAbstract extends p/Shy
            class public abstract p/Inheriting implements p/Port
            class public p/ShyHeir extends p/Inheriting
              method value ()Ljava/lang/Object;, ldc string heir, areturn
            class public interface abstract p/Marker
            class public p/ShyText implements p/Marker
              method protected toString ()Ljava/lang/String;, ldc string shy, areturn
            class public p/OpenText extends p/ShyText
              method public toString ()Ljava/lang/String;, ldc string open, areturn

            class public interface abstract p/One
              method public value ()Ljava/lang/Object;, ldc string one, areturn
            class public interface abstract p/Two
              method public value ()Ljava/lang/Object;, ldc string two, areturn
            class public interface abstract p/Neither implements p/One p/Two
              method public abstract value ()Ljava/lang/Object;
            class public abstract p/Torn implements p/One p/Two
            class public abstract p/Undecided extends p/Torn implements p/Neither
            class public abstract p/NewlyTorn extends p/Inheriting implements p/One p/Two

            class public interface abstract p/Copying
              method public clone ()Ljava/lang/Object;, ldc string default, areturn
              method public static make ()Ljava/lang/Object;, aconst_null, areturn
            class public interface abstract p/AlsoCopying implements p/Copying
            class public p/Statics
              method public static value ()Ljava/lang/Object;, aconst_null, areturn
            class public p/MoreStatics extends p/Statics
            """;
    private static final String VALUE = " value ()Ljava/lang/Object;", TEXT = " toString ()Ljava/lang/String;";

    static Check.Case caller(String superclass, String interfaces, String code) throws Exception {
        Callable<?> caller = new Assembler(CLASSES + "class public p/Caller extends " + superclass
                + " implements java/util/concurrent/Callable " + interfaces
                + ", method public call ()Ljava/lang/Object;, " + code + ", areturn").instantiate("p.Caller");
        return caller::call;
    }

    static Check.Case caller(String code) throws Exception {
        return caller("java/lang/Object", "", code);
    }

    static String create(String type) {
        return "new " + type + ", dup, invokespecial " + type + " <init> ()V, ";
    }

    static Check.Case throughHandle(String member, String receiver) throws Exception {
        return Check.withoutMessage(caller("ldc handle " + member + ", " + create(receiver)
                + "invokevirtual java/lang/invoke/MethodHandle invoke (Ljava/lang/Object;)Ljava/lang/Object;"));
    }

    public static void main(String[] args) throws Exception {
        for (String receiver : new String[] {"p/ShyAndAbstract", "p/ShyHeir"}) {
            Check.hot("interface call on " + receiver, caller(create(receiver) + "invokeinterface p/Port" + VALUE));
            Check.hot("interface handle on " + receiver, throughHandle("invokeinterface p/Port" + VALUE, receiver));
        }
        Check.hot("virtual call", caller(create("p/ShyHeir") + "invokevirtual p/Inheriting" + VALUE));
        Check.hot("virtual handle", throughHandle("invokevirtual p/Inheriting" + VALUE, "p/ShyHeir"));
        for (String receiver : new String[] {"p/ShyText", "p/OpenText"}) {
            // HotSpot's compiled code leaves out this check.
            Check.once("Object's method by interface", caller(create(receiver) + "invokeinterface p/Marker" + TEXT));
            Check.hot("Object's method", caller(create(receiver) + "invokevirtual java/lang/Object" + TEXT));
            Check.hot("Object's handle", throughHandle("invokevirtual java/lang/Object" + TEXT, receiver));
        }

        Check.hot("abstract again in the parent",
                Check.withoutMessage(caller("p/Undecided", "", "aload 0, invokespecial p/Torn" + VALUE)));
        Check.hot("rivals only in the parent",
                Check.withoutMessage(caller("p/NewlyTorn", "", "aload 0, invokespecial p/Inheriting" + VALUE)));
        Check.hot("never implemented", caller("p/Inheriting", "", "aload 0, invokespecial p/Inheriting" + VALUE));
        Check.hot("a default, and not Object's protected method", caller("java/lang/Object", "p/AlsoCopying",
                "aload 0, invokespecial p/AlsoCopying clone ()Ljava/lang/Object; interface"));

        Check.once("static by invokevirtual",
                caller("p/MoreStatics", "", "aload 0, invokevirtual p/MoreStatics" + VALUE));
        Check.once("static by invokespecial",
                caller("p/MoreStatics", "", "aload 0, invokespecial p/MoreStatics" + VALUE));
        Check.once("static of an interface", caller("java/lang/Object", "p/Copying",
                "aload 0, invokespecial p/Copying make ()Ljava/lang/Object; interface"));
    }
}
