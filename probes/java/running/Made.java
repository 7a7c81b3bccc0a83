package inquest.running;

/** A value, and the source that gives it. */
final class Made {
    static final Made NULL = new Made(null, "null");

    final Object value;
    final String source;

    Made(Object value, String source) {
        this.value = value;
        this.source = source;
    }

    /** No value of some type could be made. */
    static final class Unconstructed extends RuntimeException {
        private static final long serialVersionUID = 1;

        Unconstructed(String reason) {
            super(reason, null, false, false);
        }
    }
}
