package reflection;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import support.Check;

/** Annotations in each place that a class file keeps them, with each kind of constant. */
public class Annotations {
    @Inherited
    @Retention(RetentionPolicy.RUNTIME)
    @interface Values {
        int number() default 7;

        long big() default Long.MIN_VALUE;

        float single() default 0.5f;

        double precise() default Double.NaN;

        String[] texts() default {"caf\u00e9", "\0\ud83d\ude00"};

        Class<?> type() default int[].class;

        ElementType constant() default ElementType.FIELD;

        Mark nested() default @Mark("nested");
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Mark {
        String value();
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    @interface Use {
        int value();
    }

    @Values(number = -1)
    static class Base extends @Use(1) Object {
        @Mark("field")
        @Use(2) String field;

        @Mark("constructor")
        Base(@Mark("argument") int argument) {}

        @Mark("method")
        @Use(3) int method(int plain, @Mark("parameter") @Use(4) long marked) {
            return 0;
        }
    }

    static class Derived extends Base {
        Derived() {
            super(0);
        }
    }

    record Pair(@Mark("component") @Use(5) int first) {}

    public static void main(String[] args) throws Exception {
        Values values = Derived.class.getAnnotation(Values.class);
        Check.once("values", () -> new Object[] {values.number(), values.big(), values.single(), values.precise(),
                values.texts(), values.type(), values.constant(), values.nested()});
        Check.once("default", () -> Values.class.getMethod("number").getDefaultValue());
        Check.once("superclass", Base.class::getAnnotatedSuperclass);
        Check.once("field", Base.class.getDeclaredField("field")::getAnnotations);
        Check.once("field type", Base.class.getDeclaredField("field")::getAnnotatedType);
        Check.once("constructor", Base.class.getDeclaredConstructor(int.class)::getAnnotations);
        Check.once("argument", Base.class.getDeclaredConstructor(int.class)::getParameterAnnotations);
        Method method = Base.class.getDeclaredMethod("method", int.class, long.class);
        Check.once("method", method::getAnnotations);
        Check.once("parameters", method::getParameterAnnotations);
        Check.once("result type", method::getAnnotatedReturnType);
        Check.once("parameter types", method::getAnnotatedParameterTypes);
        RecordComponent component = Pair.class.getRecordComponents()[0];
        Check.once("component", component::getAnnotations);
        Check.once("component type", component::getAnnotatedType);
        Check.once("of the JDK", Runnable.class::getAnnotations);
        Check.once("of an array", int[].class::getAnnotations);
    }
}
