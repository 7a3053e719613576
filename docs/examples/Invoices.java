/** The slow program of docs/tutorial.md. */
public class Invoices {
    record Money(long cents) {
        Money plus(long more) {
            return new Money(cents + more);
        }
    }

    static class Invoice {
        Money total = new Money(0);

        void add(int[] prices, int[] quantities) {
            for (int item = 0; item < prices.length; item++) {
                total = total.plus(prices[item] * quantities[item]);
            }
        }
    }

    public static void main(String[] args) {
        java.util.Random random = new java.util.Random(1);
        int[] prices = random.ints(2000, 100, 5000).toArray();
        int[] quantities = random.ints(2000, 1, 10).toArray();
        Invoice[] invoices = new Invoice[1000];
        java.util.Arrays.setAll(invoices, customer -> new Invoice());
        for (int order = 0; order < 300_000; order++) {
            invoices[order % invoices.length].add(prices, quantities);
        }
        System.out.println(invoices[0].total);
    }
}
