package library;

import static library.Inputs.sample;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.spec.AlgorithmParameterSpec;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.ChaCha20ParameterSpec;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Digests and ciphers. */
final class Cryptography {
    private static final byte[] BLOCK = Inputs.bytes(1 << 14);
    private static final byte[] OUTPUT = new byte[BLOCK.length + 16];
    private static final SecretKeySpec KEY = new SecretKeySpec(Inputs.bytes(32), "AES");
    private static final IvParameterSpec START = new IvParameterSpec(Inputs.bytes(16));

    private Cryptography() {}

    static long digests(String algorithm, int length, int rounds) throws GeneralSecurityException {
        MessageDigest digest = MessageDigest.getInstance(algorithm);
        long sum = 0;
        for (int round = 0; round < rounds; round++) {
            digest.update(BLOCK, round % 16, length);
            sum += sample(digest.digest());
        }
        return sum;
    }

    static long hmac() throws GeneralSecurityException {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(KEY);
        long sum = 0;
        for (int round = 0; round < 3000; round++) {
            mac.update(BLOCK, round, 100);
            sum += sample(mac.doFinal());
        }
        return sum;
    }

    private static long runCipher(String name, int mode, AlgorithmParameterSpec start, int rounds)
            throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance(name);
        cipher.init(mode, KEY, start);
        long sum = 0;
        for (int round = 0; round < rounds; round++) {
            sum += cipher.update(BLOCK, 0, BLOCK.length, OUTPUT) + sample(OUTPUT);
        }
        return sum;
    }

    static long aesCbcEncrypt() throws GeneralSecurityException {
        return runCipher("AES/CBC/NoPadding", Cipher.ENCRYPT_MODE, START, 100);
    }

    static long aesCbcDecrypt() throws GeneralSecurityException {
        return runCipher("AES/CBC/NoPadding", Cipher.DECRYPT_MODE, START, 400);
    }

    static long aesCounter() throws GeneralSecurityException {
        return runCipher("AES/CTR/NoPadding", Cipher.ENCRYPT_MODE, START, 400);
    }

    static long aesEcb() throws GeneralSecurityException {
        return runCipher("AES/ECB/NoPadding", Cipher.ENCRYPT_MODE, null, 400);
    }

    static long chaCha20() throws GeneralSecurityException {
        return runCipher("ChaCha20", Cipher.ENCRYPT_MODE, new ChaCha20ParameterSpec(new byte[12], 1), 30);
    }

    static long aesGcm(int length, int rounds) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        long sum = 0;
        for (int round = 0; round < rounds; round++) {
            cipher.init(Cipher.ENCRYPT_MODE, KEY, new GCMParameterSpec(128, BLOCK, round, 12));
            sum += OUTPUT[cipher.doFinal(BLOCK, 0, length, OUTPUT) - 1];
        }
        return sum;
    }
}
