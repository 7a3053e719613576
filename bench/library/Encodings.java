package library;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static library.Inputs.sample;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Base64;
import java.util.HexFormat;

/** From text or numbers to bytes, and back. */
final class Encodings {
    private static final String[] WORDS = Inputs.words(2000, 2, 14);
    private static final String[] PAGES = Inputs.lines(20, 1000, " ");
    private static final String[] ACCENTED_LINES = Inputs.lines(1000, 8, "\u00e9\u2014");
    private static final byte[] FILE = String.join("\n", Inputs.lines(10_000, 8, " ")).getBytes(UTF_8);
    private static final byte[] TOKEN = Inputs.bytes(32);
    private static final byte[] PICTURE = Inputs.bytes(50_000);
    private static final byte[] ENCODED_PICTURE = Base64.getEncoder().encode(PICTURE);
    private static final ByteBuffer DIRECT = ByteBuffer.allocateDirect(1 << 16);

    private Encodings() {}

    private static long roundTrips(String[] texts, Charset charset, int rounds) {
        long sum = 0;
        for (int round = 0; round < rounds; round++) {
            for (String text : texts) sum += sample(new String(text.getBytes(charset), charset));
        }
        return sum;
    }

    static long utf8Words() {
        return roundTrips(WORDS, UTF_8, 20);
    }

    static long utf8Pages() {
        return roundTrips(PAGES, UTF_8, 50);
    }

    static long utf8Accents() {
        return roundTrips(ACCENTED_LINES, UTF_8, 5);
    }

    static long latin1Pages() {
        long sum = 0;
        for (int round = 0; round < 20; round++) {
            for (String page : PAGES) sum += sample(new String(page.toCharArray()).getBytes(ISO_8859_1));
        }
        return sum;
    }

    static long readLines() throws IOException {
        long sum = 0;
        BufferedReader reader = new BufferedReader(new InputStreamReader(new ByteArrayInputStream(FILE), UTF_8));
        for (String line = reader.readLine(); line != null; line = reader.readLine()) sum += sample(line);
        return sum;
    }

    static long printLines() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (PrintWriter writer = new PrintWriter(bytes, false, UTF_8)) {
            for (int round = 0; round < 10; round++) {
                for (String word : WORDS) writer.println(word);
            }
        }
        return sample(bytes.toByteArray());
    }

    static long base64Encode() {
        long sum = 0;
        for (int round = 0; round < 100; round++) sum += sample(Base64.getEncoder().encode(PICTURE));
        return sum;
    }

    static long base64Decode() {
        long sum = 0;
        for (int round = 0; round < 100; round++) sum += sample(Base64.getDecoder().decode(ENCODED_PICTURE));
        return sum;
    }

    static long base64Tokens() {
        long sum = 0;
        for (int round = 0; round < 15_000; round++) {
            sum += sample(Base64.getUrlDecoder().decode(Base64.getUrlEncoder().encodeToString(TOKEN)));
        }
        return sum;
    }

    static long hex() {
        long sum = 0;
        for (int round = 0; round < 5000; round++) {
            sum += sample(HexFormat.of().parseHex(HexFormat.of().formatHex(TOKEN)));
        }
        return sum;
    }

    static long dataStreams() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        int records = 5 * WORDS.length;
        for (int i = 0; i < records; i++) {
            out.writeInt(i);
            out.writeLong(31L * i);
            out.writeUTF(WORDS[i % WORDS.length]);
        }
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes.toByteArray()));
        long sum = 0;
        for (int i = 0; i < records; i++) sum += in.readInt() + in.readLong() + in.readUTF().length();
        return sum;
    }

    static long directBuffer() {
        byte[] token = new byte[TOKEN.length];
        long sum = 0;
        for (int round = 0; round < 40; round++) {
            DIRECT.clear();
            for (int i = 0; i < 1000; i++) DIRECT.putInt(i).put(TOKEN);
            for (DIRECT.flip(); DIRECT.hasRemaining(); sum += token[round % token.length]) {
                sum += DIRECT.getInt();
                DIRECT.get(token);
            }
        }
        return sum;
    }
}
