package library;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import java.util.Random;
import javax.crypto.Cipher;
import javax.crypto.spec.ChaCha20ParameterSpec;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import support.Check;

/** ChaCha20, and AES in each mode and with each size of key: in pieces, in place, and where the counter carries. */
public class Ciphers {
    static final byte[] BYTES = new byte[12_000];

    static AlgorithmParameterSpec start(String mode, int index) {
        if (mode.startsWith("ECB")) return null;
        if (mode.startsWith("GCM")) return new GCMParameterSpec(128, BYTES, index, 12 + index % 5);
        byte[] counter = Arrays.copyOfRange(BYTES, index, index + 16);
        Arrays.fill(counter, index % 16, 15, (byte) -1);
        return new IvParameterSpec(counter);
    }

    /** The output may be the input's array. */
    static int inPieces(Cipher cipher, byte[] in, int from, int length, byte[] out, int to, int piece)
            throws GeneralSecurityException {
        int written = 0;
        for (; length > piece; from += piece, length -= piece, piece = piece * 3 + 1) {
            written += cipher.update(in, from, piece, out, to + written);
        }
        return written + cipher.doFinal(in, from, length, out, to + written);
    }

    static long thereAndBack(Cipher cipher, String mode, int index) throws GeneralSecurityException {
        int length = index < 70 ? index : index < 200 ? (index - 70) * 9 + 70 : (index - 195) * 331;
        SecretKeySpec key = new SecretKeySpec(BYTES, index, 16 + index % 3 * 8, "AES");
        int piece = index % 4 == 0 ? length : index % 37;
        byte[] secret = Arrays.copyOf(BYTES, length + 64);
        cipher.init(Cipher.ENCRYPT_MODE, key, start(mode, index));
        int offset = 5 - index % 3 * 2;
        int secretLength = inPieces(cipher, index % 2 == 0 ? secret : BYTES, 5, length, secret, offset, piece);
        long digest = Arrays.hashCode(secret);

        byte[] plain = index % 5 == 0 ? secret : new byte[secret.length];
        cipher.init(Cipher.DECRYPT_MODE, key, start(mode, index));
        inPieces(cipher, secret, offset, secretLength, plain, 1, piece);
        return Check.mix(digest, Arrays.hashCode(plain));
    }

    public static void main(String[] args) throws GeneralSecurityException {
        new Random(1).nextBytes(BYTES);
        for (String mode : new String[] {"ECB/PKCS5Padding", "CBC/PKCS5Padding", "CTR/NoPadding", "GCM/NoPadding",
            "CFB/NoPadding"}) {
            Cipher cipher = Cipher.getInstance("AES/" + mode);
            Check.range(mode, mode.startsWith("CFB") ? 100 : 220, i -> thereAndBack(cipher, mode, i));
        }

        Cipher gcm = Cipher.getInstance("AES/GCM/NoPadding");
        Check.range("direct buffers", 20, i -> {
            ByteBuffer in = ByteBuffer.allocateDirect(i * 311).put(BYTES, 0, i * 311).flip();
            ByteBuffer out = ByteBuffer.allocateDirect(in.capacity() + 16);
            gcm.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(BYTES, i, 16, "AES"), start("GCM", i));
            gcm.updateAAD(BYTES, 1, i * 300);
            gcm.doFinal(in, out);
            return out.flip().hashCode();
        });

        Check.range("ChaCha20", 120, i -> {
            Cipher chaCha = Cipher.getInstance(i % 4 == 0 ? "ChaCha20-Poly1305" : "ChaCha20");
            byte[] nonce = Arrays.copyOfRange(BYTES, i, i + 12), text = Arrays.copyOf(BYTES, 4000);
            chaCha.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(BYTES, i, 32, "ChaCha20"),
                    i % 4 == 0 ? new IvParameterSpec(nonce) : new ChaCha20ParameterSpec(nonce, i % 40 - 30));
            int written = inPieces(chaCha, i % 2 == 0 ? BYTES : text, 5, 200 + i * 29, text, 5 - i % 3, 60 + i * 4);
            return Check.mix(written, Arrays.hashCode(text));
        });

        // The modes serve other ciphers too.
        for (String mode : new String[] {"ECB/NoPadding", "CBC/NoPadding", "CTR/NoPadding"}) {
            Cipher des = Cipher.getInstance("DES/" + mode);
            des.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(BYTES, 0, 8, "DES"),
                    mode.startsWith("ECB") ? null : new IvParameterSpec(BYTES, 8, 8));
            Check.print("DES/" + mode, Arrays.hashCode(des.doFinal(BYTES, 0, 160)));
        }
    }
}
