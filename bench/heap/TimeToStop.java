package heap;

import java.util.Arrays;
import java.util.Map;

/** Times a request for the stack of a thread that is busy with the long operation of the given name. */
public final class TimeToStop {
    private static final int LENGTH = 64 << 20;
    private static final int SAMPLES = 100;

    private static volatile Object sink;

    private static long countedLoop(int[] numbers) {
        long sum = 0;
        for (int i = 0; i < numbers.length; i++) {
            sum = sum * 31 + numbers[i];
        }
        return sum;
    }

    public static void main(String[] args) throws InterruptedException {
        int[] numbers = new int[LENGTH];
        Object[] objects = new Object[args[0].equals("references") ? LENGTH : 0];
        Map<String, Runnable> operations = Map.of(
                "loop", () -> sink = countedLoop(numbers),
                "copy", () -> System.arraycopy(numbers, 0, numbers, 1, LENGTH - 1),
                "references", () -> System.arraycopy(objects, 1, objects, 0, LENGTH - 1),
                "fill", () -> Arrays.fill(numbers, 1),
                "clone", () -> sink = numbers.clone());
        Runnable operation = operations.get(args[0]);
        for (int i = 0; i < 3; i++) {
            operation.run();
        }
        Thread worker = new Thread(() -> {
            while (true) {
                operation.run();
            }
        });
        worker.setDaemon(true);
        worker.start();
        for (int sample = 0; sample < SAMPLES; sample++) {
            Thread.sleep(5);
            long start = System.nanoTime();
            sink = worker.getStackTrace();
            Meter.print("sample", System.nanoTime() - start);
        }
    }
}
