package optimizations;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.util.Arrays;

/** Each method runs long enough to be compiled on a guess, and is then given the input that breaks it. */
public class BrokenGuesses {
    static final int WARM_UP = 20_000;

    // --- One guard before the loop stands for its bounds checks. ---

    static void fill(int[] values, int count) {
        for (int i = 0; i < count; i++) {
            values[i] = i + 1;
        }
    }

    static int sumWhilePositive(int[] values, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            if (values[i] <= 0) {
                break;
            }
            sum += values[i];
        }
        return sum;
    }

    static void loopLimits() {
        int[] values = new int[12];
        for (int i = 0; i < WARM_UP; i++) {
            fill(values, 12);
            sumWhilePositive(values, 12);
        }
        int[] tooShort = new int[5];
        try {
            fill(tooShort, 6);
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(e.getMessage() + " after " + Arrays.toString(tooShort));
        }
        System.out.println(sumWhilePositive(new int[] {3, 4, 5, 0}, 100));
    }

    // --- Objects that were never allocated must be there when the interpreter takes over. ---

    static final class Node {
        byte small;
        double weight;
        Node next;
        Node other;
    }

    static Node kept;

    static double link(int value) {
        Node shared = new Node();
        shared.small = (byte) value;
        Node head = new Node();
        head.weight = value / 2.0;
        head.next = shared;
        head.other = shared;
        if (value < 0) {
            kept = head;
        }
        shared.weight = 1;
        return head.weight + head.other.small + head.next.weight;
    }

    static void unallocatedObjects() {
        double sum = 0;
        for (int i = 0; i < WARM_UP; i++) {
            sum += link(i);
        }
        System.out.println(sum + " " + link(-300));
        System.out.println((kept.next == kept.other) + " " + kept.weight + " " + kept.next.small + " " + kept.next.weight);
    }

    // --- A mutable call site is inlined for as long as it keeps its target. ---

    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 0));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();

    static int current() throws Throwable {
        return (int) INVOKER.invokeExact();
    }

    static void callSites() throws Throwable {
        for (int target = 1; target <= 12; target++) {
            SITE.setTarget(MethodHandles.constant(int.class, target));
            int sum = 0;
            for (int i = 0; i < WARM_UP; i++) {
                sum += current();
            }
            System.out.println(sum);
        }
    }

    // --- Strings are compared by whole words. ---

    static void stringEquality() {
        int equal = 0;
        for (int round = 0; round < 50; round++) {
            for (int length = 0; length < 35; length++) {
                for (char letter : new char[] {'a', '\u20ac'}) {
                    String text = String.valueOf(letter).repeat(length);
                    equal += text.equals(new String(text.toCharArray())) ? 1 : 0;
                    equal += text.equals(text + '\0') ? 1000 : 0;
                    for (int changed = 0; changed < length; changed++) {
                        char[] other = text.toCharArray();
                        other[changed]++;
                        equal += text.equals(new String(other)) ? 1000 : 0;
                    }
                }
            }
        }
        System.out.println(equal);
    }

    public static void main(String[] args) throws Throwable {
        loopLimits();
        unallocatedObjects();
        callSites();
        stringEquality();
    }
}
