package shop;

import static org.junit.Assert.assertEquals;

import java.util.Map;
import org.junit.Test;
import org.junit.experimental.runners.Enclosed;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** One of these fails on purpose. */
@RunWith(Enclosed.class)
public class CartTest {
    private static int totalOf(String item, int quantity) {
        Cart cart = new Cart(Map.of("pen", 200, "notebook", 600));
        cart.add(item, quantity);
        return cart.total();
    }

    public static class SmallOrders {
        @Test
        public void smallOrderPaysShipping() {
            assertEquals(890, totalOf("pen", 2));
        }

        @Test(expected = IllegalArgumentException.class)
        public void unknownItemIsRefused() {
            totalOf("stapler", 1);
        }
    }

    public static class InBulk {
        @Test
        public void boxOfTen() {
            assertEquals(5700, totalOf("notebook", 10));
        }
    }

    @RunWith(Parameterized.class)
    public static class ByQuantity {
        @Parameterized.Parameter(0)
        public int quantity;

        @Parameterized.Parameter(1)
        public int total;

        @Parameterized.Parameters(name = "{0}")
        public static Object[][] orders() {
            return new Object[][] {{9, 5400}, {12, 6840}, {60, 30600}};
        }

        @Test
        public void largerOrders() {
            assertEquals(total, totalOf("notebook", quantity));
        }
    }
}
