import java.util.ArrayList;
import java.util.List;

/** The slow program of docs/tutorial.md. */
public class Invoices {
    record Customer(int id, int discount) {}

    static final List<Customer> CUSTOMERS = new ArrayList<>();

    static Customer find(int id) {
        for (Customer customer : CUSTOMERS) {
            if (customer.id() == id) {
                return customer;
            }
        }
        throw new IllegalArgumentException("no customer " + id);
    }

    static long price(int order) {
        long cents = 0;
        for (int item = 1; item <= 300; item++) {
            cents += (order ^ item) % 1000 * item;
        }
        return cents;
    }

    static long bill(int order) {
        Customer customer = find(order % CUSTOMERS.size());
        return price(order) * (100 - customer.discount()) / 100;
    }

    public static void main(String[] args) {
        for (int id = 0; id < 4000; id++) {
            CUSTOMERS.add(new Customer(id, id % 20));
        }
        long total = 0;
        for (int order = 0; order < 60_000; order++) {
            total += bill(order);
        }
        System.out.println(total);
    }
}
