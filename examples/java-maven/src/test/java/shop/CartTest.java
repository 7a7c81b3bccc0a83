package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Map;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One of these fails on purpose. */
class CartTest {
    private final Cart cart = new Cart(Map.of("pen", 200, "notebook", 600));

    @Test
    void emptyCartCostsNothing() {
        assertEquals(0, cart.total());
    }

    @Test
    void smallOrderPaysShipping() {
        cart.add("pen", 2);
        assertEquals(890, cart.total());
    }

    @Test
    void unknownItemIsRefused() {
        assertThrows(IllegalArgumentException.class, () -> cart.add("stapler"));
    }

    @Nested
    class InBulk {
        @ParameterizedTest
        @CsvSource({"9, 5400", "12, 6840", "60, 30600"})
        void largerOrders(int quantity, int total) {
            cart.add("notebook", quantity);
            assertEquals(total, cart.total());
        }

        @Test
        void boxOfTen() {
            cart.add("notebook", 10);
            assertEquals(5700, cart.total());
        }
    }
}
