package warehouse;

public record Parcel(String barcode) {
    public static boolean isValid(String barcode) {
        if (barcode == null || barcode.length() != 13) {
            return false;
        }
        int sum = 0;
        for (int i = 0; i < barcode.length(); i++) {
            int digit = Character.digit(barcode.charAt(i), 10);
            if (digit < 0) {
                return false;
            }
            sum += i % 2 == 0 ? digit : 3 * digit;
        }
        return sum % 10 == 0;
    }
}
