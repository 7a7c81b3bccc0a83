package inquest.contracts;

/** Why a method cannot be called, as the end of a sentence. */
final class Refusal extends Exception {
    private static final long serialVersionUID = 1;

    Refusal(String reason) {
        super(reason);
    }
}
