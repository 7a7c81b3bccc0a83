package inquest.hooks;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a test's run logs to the console as a warning, by any library. All of it is still printed. */
public final class Warnings extends OutputStream {
    private static final int MOST_KEPT = 20;
    private static final int LONGEST = 400;
    /** What comes before the level is mostly the time, which would make each run's report differ. */
    private static final Pattern WARNING = Pattern.compile("\\bWARN(?:ING)?\\b[\\s:\\]]*(.+)");

    private static final Set<String> texts = new LinkedHashSet<>();

    private final PrintStream console = System.err;
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();

    public static void listen() {
        PrintStream heard = new PrintStream(new Warnings(), true, StandardCharsets.UTF_8);
        System.setOut(heard);
        System.setErr(heard);
    }

    /** Those since last time. */
    static List<Object> take() {
        List<Object> taken = new ArrayList<>();
        synchronized (texts) {
            for (String text : texts) taken.add(Map.of("text", text));
            texts.clear();
        }
        return taken;
    }

    @Override
    public void write(int next) {
        console.write(next);
        if (next != '\n') {
            if (line.size() < LONGEST) line.write(next);
            return;
        }
        Matcher warning = WARNING.matcher(line.toString(StandardCharsets.UTF_8));
        line.reset();
        // The JVM says that of the agents of Inquest and of mocking libraries.
        if (!warning.find() || warning.group(1).matches(".*(agent|serviceability|SLF4J).*")) return;
        synchronized (texts) {
            if (texts.size() < MOST_KEPT) texts.add(warning.group(1).strip());
        }
    }

    @Override
    public void flush() {
        console.flush();
    }
}
