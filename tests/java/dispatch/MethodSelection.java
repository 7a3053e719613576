package dispatch;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import support.Assembler;
import support.Check;

/** Which method each kind of call selects (JVMS 5.4.6). */
public class MethodSelection {
    interface Top {
        default String name() { return "Top"; }
        default String viaPrivate() { return secret() + helper(); }
        private String secret() { return "secret of " + name(); }
        static String helper() { return " and static"; }
    }

    interface Left extends Top {
        default String name() { return "Left>" + Top.super.name(); }
    }

    interface Right extends Top {}

    interface Reabstracted extends Left {
        String name();
    }

    interface Unrelated {
        default String name() { return "Unrelated"; }
    }

    static class Plain implements Top {}

    static class Diamond implements Right, Left {}

    static class MoreSpecific extends Plain implements Left {}

    static class Named {
        public String name() { return "Named"; }
    }

    static class ClassWins extends Named implements Left {}

    static class Chooses implements Left, Unrelated {
        public String name() { return Left.super.name() + "+" + Unrelated.super.name(); }
    }

    abstract static class Miranda implements Reabstracted {}

    static class Concrete extends Miranda {
        public String name() { return "Concrete"; }
    }

    static class SuperOfDefault extends Diamond {
        public String name() { return "super is " + super.name(); }
    }

    static class Base {
        String field = "Base.field";
        final String seenByConstructor = virtual();

        private String hidden() { return "Base.hidden"; }
        static String shadowed() { return "Base.shadowed"; }
        String virtual() { return "Base.virtual"; }
        Object covariant() { return "Base.covariant"; }
        String overload(long x) { return "long"; }
        String overload(Object x) { return "Object"; }
    }

    static class Middle extends Base {}

    static class Derived extends Middle {
        String field = "Derived.field";

        String hidden() { return "Derived.hidden"; }
        static String shadowed() { return "Derived.shadowed"; }
        String virtual() { return super.virtual() + ">" + field; }
        String covariant() { return "Derived.covariant"; }
        String overload(int x) { return "int"; }
    }

    /** b/B cannot override the package-private a/A.m, a/C can, and b/D does through a/C's public one. */
    private static final String PACKAGES = """
            class public a/A implements java/util/function/Supplier
              method m ()Ljava/lang/String;, ldc string A, areturn
              method public get ()Ljava/lang/Object;, aload 0, invokevirtual a/A m ()Ljava/lang/String;, areturn
            class public b/B extends a/A
              method public m ()Ljava/lang/String;, ldc string B, areturn
            class public b/BelowB extends b/B
              method public m ()Ljava/lang/String;, ldc string BelowB, areturn
            class public a/C extends b/B
              method public m ()Ljava/lang/String;, ldc string C, areturn
            class public b/D extends a/C
              method public m ()Ljava/lang/String;, ldc string D, areturn
            class public a/Private extends a/A
              method private m ()Ljava/lang/String;, ldc string Private, areturn
            class public a/NamesGrandparent extends a/C
              method public get ()Ljava/lang/Object;, aload 0, invokespecial a/A m ()Ljava/lang/String;, areturn
            """;

    public static void main(String[] args) throws Exception {
        List<Top> tops = List.of(new Plain(), new Diamond(), new MoreSpecific(), new ClassWins(), new Chooses(),
                new Concrete(), new SuperOfDefault(), new Top() {});
        for (Top top : tops) {
            Check.hot("default", () -> top.name() + ", " + top.viaPrivate());
        }
        Miranda miranda = new Concrete();
        Diamond diamond = new SuperOfDefault();
        Check.hot("interface methods through a class", () -> miranda.name() + ", " + diamond.name());

        Base base = new Derived();
        Derived derived = (Derived) base;
        Check.hot("private", () -> base.hidden() + " " + derived.hidden());
        Check.hot("static", () -> base.shadowed() + " " + derived.shadowed() + " " + Middle.shadowed());
        Check.hot("fields", () -> base.field + " " + derived.field);
        Check.hot("super", () -> base.virtual() + " " + new Derived().seenByConstructor);
        Check.hot("bridge", base::covariant);
        Check.hot("overloads", () -> base.overload(1) + derived.overload(1) + derived.overload((Integer) 1));

        Cloneable array = new int[1];
        Check.hot(
                "methods of Object", () -> array.equals(array) + " " + array.getClass() + " " + tops.get(0).equals(1));

        Assembler packages = new Assembler(PACKAGES);
        List<Supplier<?>> all = new ArrayList<>();
        for (String name : List.of("a.A", "b.B", "b.BelowB", "a.C", "b.D", "a.Private", "a.NamesGrandparent")) {
            all.add(packages.instantiate(name));
            Check.hot(name, all.get(all.size() - 1)::get);
        }
        Check.range("package-private, mixed", Check.ROUNDS, i -> all.get(i % all.size()).get().hashCode());
    }
}
