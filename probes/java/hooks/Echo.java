package inquest.hooks;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** Notes what traced statements print, and passes it on, since the test may be reading it. */
final class Echo extends PrintStream {
    private final PrintStream original;

    private Echo(PrintStream original) {
        super(new Tap(original), true, StandardCharsets.UTF_8);
        this.original = original;
    }

    /** Null if an outer call has one already. */
    static Echo start() {
        if (System.out instanceof Echo) return null;
        Echo echo = new Echo(System.out);
        System.setOut(echo);
        return echo;
    }

    void stop() {
        if (System.out == this) System.setOut(original);
    }

    private static final class Tap extends OutputStream {
        private final PrintStream original;

        Tap(PrintStream original) {
            this.original = original;
        }

        @Override
        public void write(int single) {
            write(new byte[] {(byte) single}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int start, int length) {
            String text = new String(bytes, start, length, StandardCharsets.UTF_8);
            original.print(text);
            Trace.printed(text);
        }
    }
}
