package shop;

/** Prices, in cents. */
public final class Pricing {
    private static final int[][] BULK_TIERS = {{50, 15}, {10, 5}};
    private static final int FREE_SHIPPING_FROM = 5000;
    private static final int SHIPPING_FEE = 490;

    /** The percentage off: 5 from ten items, and 15 from fifty. */
    public static int bulkDiscount(int quantity) {
        for (int[] tier : BULK_TIERS) {
            int minimum = tier[0];
            if (quantity > minimum) {
                return tier[1];
            }
        }
        return 0;
    }

    public static int linePrice(int unitPrice, int quantity) {
        int full = unitPrice * quantity;
        int saving = full * bulkDiscount(quantity) / 100;
        return full - saving;
    }

    public static int shipping(int subtotal) {
        return subtotal == 0 || subtotal >= FREE_SHIPPING_FROM ? 0 : SHIPPING_FEE;
    }
}
