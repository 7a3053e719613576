package linking;

import java.lang.reflect.InvocationTargetException;
import support.Assembler;
import support.Check;

/** Nests, sealed classes, overriding across packages and failed selection, with the texts of their errors. */
public class AccessAndSelection {
    private static final String LIBRARY = """
            class public p/Host
              nestmember p/Member, nestmember q/Abroad
              field private static secret I
              method private hidden ()I, iconst_1, ireturn
            class public p/Member
              nesthost p/Host
              method public static peek ()I, getstatic p/Host secret I
                new p/Host, dup, invokespecial p/Host <init> ()V, invokevirtual p/Host hidden ()I, iadd, ireturn
            class public p/Disowned
              nesthost p/Host
              method public static peek ()I, getstatic p/Host secret I, ireturn
            class public q/Abroad
              nesthost p/Host
              method public static peek ()I, getstatic p/Host secret I, ireturn
            class public p/Orphan
              nesthost p/Absent
              method public static peek ()I, getstatic p/Host secret I, ireturn

            class public p/Sealed
              permits p/Permitted, permits q/Shy
            class public p/Permitted extends p/Sealed
            class public p/Intruder extends p/Sealed
            class q/Shy extends p/Sealed
            class public interface abstract p/Closed
              permits p/Permitted
            class public p/Implementer implements p/Closed
            class public interface abstract p/Extender implements p/Closed

            class public p/Final
              field public static final constant I, field public final member I
              method public final open ()I, iconst_1, ireturn
              method final local ()I, iconst_1, ireturn
              method protected static guarded ()I, iconst_1, ireturn
              method public static change ()I, iconst_1, putstatic p/Final constant I, iconst_1, ireturn
            class public p/OverridesFinal extends p/Final
              method public open ()I, iconst_2, ireturn
            class public q/HidesFinal extends p/Final
              method public local ()I, iconst_2, ireturn
            class p/Local
            class interface abstract p/LocalPort
            class public q/ExtendsLocal extends p/Local
            class public q/ImplementsLocal implements p/LocalPort
            class public q/ExtendsFinal extends java/lang/String
            class public q/ExtendsInterface extends p/Closed
            class public q/ImplementsClass implements p/Final

            class public p/Open
              method public value ()I, iconst_1, ireturn
            class public q/Narrowed extends p/Open
              method value ()I, iconst_2, ireturn
            class public r/Beyond extends q/Narrowed
              method public value ()I, iconst_3, ireturn
            class public r/Private extends p/Open
              method private value ()I, iconst_4, ireturn
            class public r/Static extends p/Open
              method public static value ()I, iconst_5, ireturn
            class public abstract p/Reabstracted extends p/Open
              method public abstract value ()I
            class public p/Unfinished extends p/Reabstracted
              method public viaSuper ()I, aload 0, invokespecial p/Reabstracted value ()I, ireturn

            class public interface abstract p/Required
              method public abstract value ()I
            class public interface abstract p/One implements p/Required
              method public value ()I, iconst_1, ireturn
            class public interface abstract p/Two
              method public value ()I, iconst_2, ireturn
            class public interface abstract p/Refined implements p/One
              method public value ()I, iconst_3, ireturn
            class public abstract p/Partial implements p/Required
            class public p/Lacking extends p/Partial
            class public p/NotPublic extends p/Partial
              method protected value ()I, iconst_4, ireturn
            class public p/Defaulted extends p/Partial implements p/One
            class public p/Upgraded extends p/Defaulted implements p/Refined
            class public p/Conflicted extends p/Defaulted implements p/Two
            class public p/Settled extends p/Conflicted
              method public value ()I, iconst_5, ireturn
            class public interface abstract p/Three
              method public value ()I, iconst_3, ireturn
            class public p/Torn implements p/Two p/Three
            class public p/Adopted extends p/Open implements p/Two
            """;

    /** Runs code that leaves an int, from a class in package q. */
    static String run(String code) throws Exception {
        Assembler classes = new Assembler(LIBRARY + "class public q/Caller, method public static run ()I," + code
                + ", ireturn");
        try {
            return classes.loadClass("q.Caller").getMethod("run").invoke(null).toString();
        } catch (InvocationTargetException e) {
            // HotSpot adds why a nest host was refused.
            return e.getCause().toString().replaceAll(" @\\w+", "").replaceAll("\\)?, \\((Type|Nest host) .*", ")");
        }
    }

    static void check(String code) {
        Check.once(code, () -> run(code));
    }

    static String make(String name) {
        return "new " + name + ", dup, invokespecial " + name + " <init> ()V,";
    }

    public static void main(String[] args) {
        for (String name : "p/Member p/Disowned q/Abroad p/Orphan".split(" ")) {
            check("invokestatic " + name + " peek ()I");
        }
        for (String name : ("p/Permitted p/Intruder q/Shy p/Implementer p/Extender p/OverridesFinal q/HidesFinal "
                + "q/ExtendsLocal q/ImplementsLocal q/ExtendsFinal q/ExtendsInterface q/ImplementsClass p/Local "
                + "[[Lp/Local; q/Absent").split(" ")) {
            check("iconst_1, anewarray " + name + ", arraylength");
        }
        check("invokestatic p/Final guarded ()I");
        check("invokestatic p/Final change ()I");
        check("invokestatic p/Final open ()I");
        check("invokestatic p/Final absent ()I");
        check("invokestatic p/One value ()I");
        check("getstatic p/Final member I");
        check("getstatic p/Final absent I");
        check(make("p/Final") + "iconst_1, putfield p/Final member I, iconst_1");
        check(make("p/Final") + "invokevirtual p/Final change ()I");
        check(make("p/Final") + "invokeinterface p/Final open ()I");
        check(make("p/Final") + "invokeinterface p/One value ()I");
        check(make("p/Final") + "invokevirtual p/One value ()I");
        check("new p/Final, invokespecial p/Final <init> ()V, new q/HidesFinal, iconst_0, "
                + "invokespecial q/HidesFinal <init> (I)V, iconst_0");

        for (String name : "q/Narrowed r/Beyond r/Private r/Static p/Unfinished".split(" ")) {
            check(make(name) + "invokevirtual p/Open value ()I");
        }
        check(make("r/Beyond") + "invokevirtual q/Narrowed value ()I");
        check(make("p/Unfinished") + "invokevirtual p/Unfinished viaSuper ()I");
        check(make("p/Adopted") + "invokeinterface p/Two value ()I");
        check(make("p/Adopted") + "invokeinterface p/Two hashCode ()I, iconst_0, iand");
        for (String name : "p/Lacking p/NotPublic p/Defaulted p/Upgraded p/Settled".split(" ")) {
            check(make(name) + "invokeinterface p/Required value ()I");
            check(make(name) + "invokevirtual p/Partial value ()I");
        }
        check(make("p/Torn") + "invokevirtual p/Torn value ()I");
        Check.once("conflict with an inherited default",
                () -> run(make("p/Conflicted") + "invokevirtual p/Partial value ()I").split(":")[0]);
    }
}
