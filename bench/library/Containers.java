package library;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Collections, and the methods of Arrays. */
final class Containers {
    private static final String[] WORDS = Inputs.words(5000, 2, 14);
    private static final int[] NUMBERS = Inputs.ints(5000);
    private static final byte[] BYTES = Inputs.bytes(1 << 14);
    private static final byte[] SAME_BYTES = BYTES.clone();

    private record Key(String name, int row, long column) {}

    private Containers() {}

    private static long countWords(Map<String, Integer> counts, int rounds) {
        for (int round = 0; round < rounds; round++) {
            for (String word : WORDS) counts.merge(word, 1, Integer::sum);
        }
        return counts.size() + counts.get(WORDS[0]);
    }

    static long treeMapOfStrings() {
        return countWords(new TreeMap<>(), 2);
    }

    static long hashMapOfStrings() {
        return countWords(new HashMap<>(), 20);
    }

    static long concurrentMapOfStrings() {
        return countWords(new ConcurrentHashMap<>(), 10);
    }

    static long recordsAsKeys() {
        Map<Key, Integer> counts = new HashMap<>();
        for (int i = 0; i < 40_000; i++) counts.merge(new Key(WORDS[i % 50], i % 7, i % 11), 1, Integer::sum);
        return counts.size() + counts.get(new Key(WORDS[0], 0, 0));
    }

    static long listsAsKeys() {
        Map<List<Integer>, Integer> counts = new HashMap<>();
        for (int i = 0; i < 30_000; i++) counts.merge(List.of(i % 50, i % 7, i % 11), 1, Integer::sum);
        return counts.size() + counts.get(List.of(0, 0, 0));
    }

    static long sortStrings() {
        String[] sorted = WORDS.clone();
        Arrays.sort(sorted);
        return sorted[sorted.length / 2].hashCode();
    }

    static long sortInts() {
        long sum = 0;
        for (int round = 0; round < 10; round++) {
            int[] sorted = Arrays.copyOfRange(NUMBERS, round * 100, NUMBERS.length);
            Arrays.sort(sorted);
            sum += Arrays.binarySearch(sorted, sorted[round] + 1) + sorted[sorted.length / 2];
        }
        return sum;
    }

    static long smallLists() {
        long sum = 0;
        for (int i = 0; i < 10_000; i++) {
            List<String> list = new ArrayList<>();
            for (int n = 0; n < 3 + i % 14; n++) list.add(WORDS[n]);
            list.add(1, list.remove(0));
            sum += list.toArray(new String[0])[i % 3].length() + new ArrayList<>(list).size();
        }
        return sum;
    }

    static long queues() {
        PriorityQueue<Integer> heap = new PriorityQueue<>();
        ArrayDeque<Integer> deque = new ArrayDeque<>();
        long sum = 0;
        for (int round = 0; round < 3; round++) {
            for (int number : NUMBERS) heap.add(number);
            while (!heap.isEmpty()) deque.add(heap.poll());
            while (!deque.isEmpty()) sum = 3 * sum + deque.pollLast();
        }
        return sum;
    }

    static long groupWithStreams() {
        long sum = 0;
        for (int round = 0; round < 10; round++) {
            sum += Arrays.stream(WORDS).filter(word -> word.charAt(0) != 'q')
                    .collect(Collectors.groupingBy(String::length, Collectors.counting())).hashCode();
        }
        return sum;
    }

    static long bitSets() {
        BitSet all = new BitSet();
        long sum = 0;
        for (int round = 0; round < 30; round++) {
            BitSet some = new BitSet();
            for (int number : NUMBERS) some.set((number + round) & 0xffff);
            all.xor(some);
            for (int bit = all.nextSetBit(0); bit >= 0; bit = all.nextSetBit(bit + 1)) sum += bit;
        }
        return sum;
    }

    static long copies(int longest, int rounds) {
        int[] target = new int[longest + 8];
        long sum = 0;
        for (int round = 0; round < rounds; round++) {
            System.arraycopy(NUMBERS, round & 63, target, round & 7, longest - (round & 7));
            sum += target[7];
        }
        return sum;
    }

    static long copyOf() {
        long sum = 0;
        for (int round = 0; round < 60_000; round++) {
            sum += Arrays.copyOf(NUMBERS, 4 + (round & 7))[3] + Arrays.copyOfRange(BYTES, round & 63, 70)[2];
        }
        return sum;
    }

    static long fills(int length, int rounds) {
        int[] target = new int[length];
        long sum = 0;
        for (int round = 0; round < rounds; round++) {
            Arrays.fill(target, round & 3, length, round);
            sum += target[2];
        }
        return sum;
    }

    static long comparisons(int length, int rounds) {
        long sum = 0;
        for (int round = 0; round < rounds; round++) {
            int from = round & 7;
            sum += Arrays.equals(BYTES, from, length, SAME_BYTES, from, length) ? 1 : 0;
            sum += Arrays.compare(BYTES, from, length, SAME_BYTES, from, length - 1);
        }
        return sum;
    }

    static long hashes(int length, int rounds) {
        int[] numbers = Arrays.copyOf(NUMBERS, length);
        long sum = 0;
        for (int round = 0; round < rounds; round++) {
            numbers[round % length]++;
            sum += Arrays.hashCode(numbers);
        }
        return sum;
    }
}
