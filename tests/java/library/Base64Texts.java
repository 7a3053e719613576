package library;

import java.util.Arrays;
import java.util.Base64;
import java.util.Random;
import support.Check;

/** Base64 in its three forms: every length, every byte in every place, and targets with no room to spare. */
public class Base64Texts {
    static final byte[] BYTES = new byte[400];

    static void check(String label, Base64.Encoder encoder, Base64.Decoder decoder) {
        Check.range(label, BYTES.length, length -> {
            byte[] text = (length % 2 == 0 ? encoder : encoder.withoutPadding()).encode(Arrays.copyOf(BYTES, length));
            byte[] roomy = new byte[length + 70];
            Arrays.fill(roomy, (byte) 7);
            return Check.mix(Arrays.hashCode(text), Arrays.hashCode(decoder.decode(text)))
                    + decoder.decode(text, roomy) + Arrays.hashCode(roomy);
        });
        byte[] whole = encoder.encode(Arrays.copyOf(BYTES, 120));
        Check.range(label + ", damaged", 256 * 20, i -> {
            byte[] text = whole.clone();
            text[i * 7 % 157] = (byte) i;
            return Arrays.hashCode(decoder.decode(text));
        });
        Check.range(label + ", in place", 100, length -> {
            byte[] text = encoder.encode(Arrays.copyOf(BYTES, length));
            return decoder.decode(text, text) + Arrays.hashCode(text);
        });
    }

    public static void main(String[] args) {
        new Random(1).nextBytes(BYTES);
        check("basic", Base64.getEncoder(), Base64.getDecoder());
        check("URL", Base64.getUrlEncoder(), Base64.getUrlDecoder());
        check("MIME", Base64.getMimeEncoder(), Base64.getMimeDecoder());
    }
}
