import harness.Benchmark;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Thread-safe code without contention: monitors, atomics and a concurrent map. */
public final class BankAccounts extends Benchmark {
    private static final int ACCOUNTS = 100;

    static final class Account {
        private long balance = 1000;

        synchronized boolean withdraw(long amount) {
            if (balance < amount) {
                return false;
            }
            balance -= amount;
            return true;
        }

        synchronized void deposit(long amount) {
            balance += amount;
        }
    }

    BankAccounts() {
        super("BankAccounts", 9279283L);
    }

    @Override
    protected long iterate() {
        Map<Integer, Account> accounts = new ConcurrentHashMap<>();
        for (int id = 0; id < ACCOUNTS; id++) {
            accounts.put(id, new Account());
        }
        Random random = new Random(11);
        AtomicLong moved = new AtomicLong();
        for (int i = 0; i < 60_000; i++) {
            Account from = accounts.get(random.nextInt(ACCOUNTS));
            Account to = accounts.get(random.nextInt(ACCOUNTS));
            int amount = i % 400;
            if (from.withdraw(amount)) {
                to.deposit(amount);
                moved.addAndGet(amount);
            }
        }
        return moved.get();
    }

    public static void main(String[] args) throws Exception {
        new BankAccounts().run(args);
    }
}
