package arithmetic;

import support.Check;

/** More live values than registers: in locals, on the operand stack, across calls and into handlers. */
public class RegisterPressure {
    private static int calls;

    /** Recursive, so that it stays a real call, and busy enough to use the caller-saved registers. */
    static int clobber(int depth, long a, double b) {
        calls++;
        return depth == 0 ? (int) (a % 97 + b * b) : clobber(depth - 1, a * 31 + depth, b / 3 + 1) ^ depth;
    }

    static long integerLocals(int seed, int rounds) {
        int a = seed, b = a * 3, c = b + 7, d = c ^ a, e = d - b, f = e * e, g = f >> 3, h = g + c, i = ~h, j = -i;
        long k = seed, l = k << 33, m = l + a, n = m * m, o = n >>> 7, p = o - l, q = p ^ k, r = q + j;
        for (int round = 0; round < rounds; round++) {
            a += b / (c | 1);
            b ^= c << d;
            c -= d % (e | 1);
            d += e >>> f;
            e = e * f + g;
            f ^= (int) (k >> h);
            g += (byte) i + (char) j;
            h -= round % 5 == 0 ? clobber(2, l, a) : i;
            i += (int) (m / (n | 1));
            j ^= (int) (o % (p | 1));
            k += l << a;
            l ^= m * b;
            m -= n >>> c;
            n += o + d;
            o = o * 5 + p;
            p ^= q - e;
            q += r;
            r -= k + f;
        }
        return a + b * 3L + c * 5L + d * 7L + e * 11L + f * 13L + g * 17L + h * 19L + i * 23L + j * 29L
                ^ k + l * 3 + m * 5 + n * 7 + o * 11 + p * 13 + q * 17 + r * 19;
    }

    static long floatingLocals(int seed, int rounds) {
        double a = seed, b = a + 1, c = b + 2, d = c + 3, e = d + 4, f = e + 5, g = f + 6, h = g + 7, i = h + 8;
        double j = i / 2, k = j / 3, l = k / 4, m = l / 5, n = m / 6;
        float o = seed, p = o + 0.1f, q = p + 0.2f, r = q + 0.3f, s = r + 0.4f, t = s + 0.5f;
        for (int round = 0; round < rounds; round++) {
            a = (b + c) / 2;
            b = c - d * 0.25;
            c = (d + e) % 17;
            d = Math.sqrt(Math.abs(e * f));
            e = f / 3 + g / 5;
            f = -g + o;
            g = h % 100 + clobber(1, round, 2.5);
            h = (i + j + k) / 3;
            i = j > k ? j - k : k - j;
            j = (long) k + l / 7;
            k = (l + m + t) / 4;
            l = m * 0.5 + n * 0.5;
            m = n + (int) p;
            n = a / 9;
            o = p % 3f + q / 2;
            p = (float) b / 8 + r / 2;
            q = r * 0.75f;
            r = s - t / 2;
            s = t / 2 + round;
            t = (o + p) / 4;
        }
        return Double.doubleToLongBits(a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p + q + r + s + t);
    }

    static long deepIntegerStack(int x, long y) {
        return (x + 1) - ((y + 2) ^ ((x * 3) + ((y * 4) - ((x ^ 5) * ((y ^ 6) + ((x - 7) ^ ((y - 8) - ((x << 9)
                + ((y << 10) ^ ((x >> 1) - ((y >> 2) + ((x | 13) * ((y | 14) - ((x & 15) + ((y & 16) ^ ((x / 17)
                - ((y % 18) + ((x << y) - (y / (x | 1) + clobber(1, y, x % 10))))))))))))))))))));
    }

    static long deepFloatingStack(double x, float y) {
        return Double.doubleToLongBits((x + 1) - ((y + 2) * ((x + 3) - ((y + 4) / ((x + 5) + ((y + 6) - ((x + 7)
                * ((y + 8) + ((x + 9) - ((y + 10) / ((x + 11) + ((y + 12) - ((x + 13) * ((y + 14) + ((x + 15)
                - ((y + 16) / ((x + 17) + ((y + 18) - (x % (y + 19) + clobber(1, (long) x, 1))))))))))))))))))));
    }

    static long branchesUnderADeepStack(int x) {
        return (x + 1L) * ((x + 2) + ((x + 3.5 > 9 ? x : -x) ^ ((x + 4) - ((x + 5) * ((x + 6) + ((x + 7) ^ ((x + 8)
                - ((x + 9) + ((x + 10) * ((x + 11) ^ ((x + 12) + ((x + 13) - switch (x % 4) {
                    case 0 -> clobber(1, x, 0);
                    case 1 -> new int[x % 7].length;
                    case 2 -> x % 3 == 0 ? 5 : 6;
                    default -> x;
                }))))))))))));
    }

    static long liveInHandler(int seed, int[] table) {
        int a = seed, b = a + 1, c = b + 1, d = c + 1, e = d + 1, f = e + 1, g = f + 1, h = g + 1;
        long i = h, j = i * i, k = j * i, l = k * i;
        double m = seed, n = m / 3;
        for (int round = 0; round < 12; round++) {
            try {
                a += b;
                b += 100 / (round % 4);
                c ^= a;
                i += j;
                m += n;
                d += table[round];
                e -= d;
                k *= 3;
                f += clobber(0, k, 1);
                n *= 1.5;
            } catch (ArithmeticException | ArrayIndexOutOfBoundsException failure) {
                g += a + b + c + d + e + f;
                l ^= i + j + k + (long) (m + n);
                h++;
            }
        }
        return a + b + c + d + e + f + g * 31L + h + l;
    }

    public static void main(String[] args) {
        int[] table = {3, 1, 4, 1, 5, 9, 2};
        Check.range("integer locals", Check.ROUNDS, i -> integerLocals(i * 7919, 6));
        Check.range("floating locals", Check.ROUNDS, i -> floatingLocals(i, 6));
        Check.range("deep integer stack", Check.ROUNDS, i -> deepIntegerStack(i * 104729, i * 0x123456789L));
        Check.range("deep floating stack", Check.ROUNDS, i -> deepFloatingStack(i / 7.0, i * 0.3f));
        Check.range("branches under a deep stack", Check.ROUNDS, RegisterPressure::branchesUnderADeepStack);
        Check.range("live in a handler", Check.ROUNDS, i -> liveInHandler(i, table));
        Check.print("calls", calls);
    }
}
