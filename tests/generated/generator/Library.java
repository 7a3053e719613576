package generator;

import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.objectweb.asm.Type;

/** Methods of the JDK whose results the specification fixes to the last bit. Most are intrinsics. */
final class Library {
    private static final List<Callee> PURE = new ArrayList<>();

    static {
        add(Math.class, "abs min max sqrt floor ceil rint round fma multiplyHigh floorMod floorDiv addExact signum");
        add(Integer.class, "bitCount numberOfLeadingZeros numberOfTrailingZeros reverseBytes rotateLeft rotateRight"
            + " compare compareUnsigned");
        add(Long.class, "bitCount numberOfLeadingZeros numberOfTrailingZeros reverseBytes rotateLeft rotateRight");
        add(Float.class, "floatToIntBits intBitsToFloat compare");
        add(Double.class, "doubleToLongBits longBitsToDouble isNaN");
        add(java.util.Objects.class, "checkIndex");
        PURE.sort(Comparator.comparing(Callee::toString));
    }

    private static void add(Class<?> holder, String names) {
        for (Method method : holder.getMethods()) {
            if (!Modifier.isStatic(method.getModifiers())) continue;
            if (!Arrays.asList(names.split(" ")).contains(method.getName())) continue;
            int cost = method.getName().equals("fma") ? 300 : 10; // interpreted, it goes through BigDecimal
            PURE.add(new Callee(
                INVOKESTATIC, Type.getInternalName(holder), method.getName(), Type.getMethodDescriptor(method), cost));
        }
    }

    static Callee pure(Dice dice, Type result) {
        while (true) {
            Callee callee = dice.of(PURE);
            boolean isCostly = callee.cost() > 10 || callee.name().equals("checkIndex");
            if (callee.result().equals(result) && (!isCostly || dice.oneIn(8))) return callee;
        }
    }
}
