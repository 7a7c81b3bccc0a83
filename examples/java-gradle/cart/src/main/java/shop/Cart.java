package shop;

import java.util.LinkedHashMap;
import java.util.Map;

public final class Cart {
    private final Map<String, Integer> catalogue;
    private final Map<String, Integer> quantities = new LinkedHashMap<>();

    public Cart(Map<String, Integer> catalogue) {
        this.catalogue = catalogue;
    }

    public void add(String item) {
        add(item, 1);
    }

    public void add(String item, int quantity) {
        if (!catalogue.containsKey(item)) {
            throw new IllegalArgumentException(item + " is not for sale");
        }
        quantities.merge(item, quantity, Integer::sum);
    }

    public int subtotal() {
        return quantities.entrySet().stream()
                .mapToInt(line -> Pricing.linePrice(catalogue.get(line.getKey()), line.getValue()))
                .sum();
    }

    public int total() {
        int subtotal = subtotal();
        return subtotal + Pricing.shipping(subtotal);
    }
}
