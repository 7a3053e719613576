package heap;

import harness.Benchmark;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;

/** Byte arrays of 16 B to 16 KB, each of which waits for a short while in a queue. */
public final class MessageQueue extends Benchmark {
    private static final int WAITING = 200;

    private record Message(int number, byte[] body) {}

    MessageQueue() {
        super("MessageQueue", 27556946L);
    }

    @Override
    protected long iterate() {
        Queue<Message> queue = new ArrayDeque<>();
        long sum = 0;
        int random = 1;
        for (int number = 0; number < 20_000; number++) {
            random = random * 1664525 + 1013904223;
            byte[] body = new byte[16 + (random >>> 18 + number % 12)];
            body[number % body.length] = (byte) number;
            queue.add(new Message(number, body));
            if (queue.size() > WAITING) {
                Message oldest = queue.remove();
                byte[] framed = Arrays.copyOf(oldest.body, oldest.body.length + 4);
                sum += framed.length + framed[oldest.number % oldest.body.length];
            }
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        new MessageQueue().run(args);
    }
}
