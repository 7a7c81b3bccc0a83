package inquest.hooks;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Tells the engine which files are opened, in the format of `engine/process/read-log.ts`. */
public final class ReadLog {
    private static final Set<String> told = ConcurrentHashMap.newKeySet();
    private static FileOutputStream log;

    public static void start(String path) throws IOException {
        log = new FileOutputStream(path, true);
        // What this needs is loaded now, since the class loader opens files too.
        open(path, Set.of());
    }

    /** Takes a File or a Path. */
    public static void read(Object target) {
        tell('r', target);
    }

    public static void write(Object target) {
        tell('w', target);
    }

    /** Takes a set of open options, or the mode of a RandomAccessFile. */
    public static void open(Object target, Object how) {
        tell(Opening.writes(how) ? 'w' : 'r', target);
    }

    private static void tell(char kind, Object target) {
        if (target == null) return;
        try {
            File file = new File(target.toString()).getAbsoluteFile();
            String path = file.getPath();
            if (path.endsWith(".class") || path.endsWith(".jar")) return;
            // Joining with `+` would load classes at its first use.
            StringBuilder line = new StringBuilder().append(kind).append(' ');
            line.append(kind == 'r' ? file.lastModified() : 0).append(' ').append(path).append('\n');
            if (told.add(line.toString())) log.write(line.toString().getBytes(StandardCharsets.UTF_8));
        } catch (IOException | RuntimeException failure) {
            // A test must not fail for the sake of this log, even if it has mocked `File`.
        }
    }
}
