import static org.junit.jupiter.api.Assertions.*;
import static org.mockito.Mockito.*;

import java.util.StringJoiner;
import org.junit.jupiter.api.Test;

/** Mockito's inline maker attaches to its own VM, and retransforms these classes with all their superclasses. */
public class MockingTest {
    @Test
    void mocksAFinalClassThatIsHot() {
        Account real = new Account();
        long sum = 0;
        for (int i = 0; i < 500_000; i++) sum += real.doubled();
        Account mocked = mock(Account.class);
        when(mocked.balance()).thenReturn(7);
        assertEquals(7, mocked.balance());
        assertEquals(0, mocked.doubled());
        assertEquals(sum, 500_000L * real.doubled());
        verify(mocked).balance();
        assertThrows(AssertionError.class, () -> verify(mocked, never()).doubled());
    }

    @Test
    void spiesOnCallsFromInside() {
        Account spied = spy(new Account());
        doReturn(4).when(spied).balance();
        assertEquals(8, spied.doubled());
    }

    @Test
    void mocksAClassOfTheJdk() {
        StringJoiner mocked = mock(StringJoiner.class);
        when(mocked.length()).thenReturn(9);
        assertEquals(9, mocked.length());
        assertEquals(4, new StringJoiner("").add("four").length());
    }
}

/** Debian's Mockito is too old for a class that is part of a nest. */
final class Account {
    private final int balance = 10;

    int balance() { return balance; }
    int doubled() { return 2 * balance(); }
}
