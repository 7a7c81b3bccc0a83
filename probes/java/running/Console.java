package inquest.running;

import inquest.hooks.Steady;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.logging.Handler;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/** Keeps what the call under test prints and logs. */
final class Console {
    private static final int MOST_BYTES = 20_000;

    private final ByteArrayOutputStream all = new ByteArrayOutputStream();
    private final ByteArrayOutputStream errors = new ByteArrayOutputStream();
    private boolean isOpen;

    Console() {
        LogManager.getLogManager().reset();
        Logger.getLogger("").addHandler(new Handler() {
            @Override
            public void publish(LogRecord record) {
                Steady.listener.accept("log", record.getLevel() + ": " + new SimpleFormatter().formatMessage(record));
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        });
    }

    void clear() {
        all.reset();
        errors.reset();
        isOpen = true;
        System.setOut(stream(false));
        System.setErr(stream(true));
    }

    /** What is printed from now on belongs to no call. */
    void settle() {
        isOpen = false;
    }

    String output() {
        return withoutStacks(all);
    }

    String errorOutput() {
        return withoutStacks(errors);
    }

    /** A printed stack names lines, which move with every edit. */
    private static String withoutStacks(ByteArrayOutputStream printed) {
        return printed.toString(StandardCharsets.UTF_8)
                .replaceAll("(?m)^\\t+(at |\\.\\.\\. ).*\\R?", "")
                .replace("\r\n", "\n");
    }

    private PrintStream stream(boolean isError) {
        return new PrintStream(
                new OutputStream() {
                    @Override
                    public void write(int value) {
                        if (!isOpen || all.size() >= MOST_BYTES) return;
                        all.write(value);
                        if (isError) errors.write(value);
                    }
                },
                true,
                StandardCharsets.UTF_8);
    }
}
