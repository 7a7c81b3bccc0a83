package inquest.hooks;

import java.nio.file.StandardOpenOption;
import java.util.Set;

/** How a file is opened. */
final class Opening {
    /** Takes a set of open options, or the mode of a RandomAccessFile. */
    static boolean writes(Object how) {
        if (!(how instanceof Set)) return how instanceof String && !how.equals("r");
        Set<?> options = (Set<?>) how;
        return options.contains(StandardOpenOption.WRITE)
                || options.contains(StandardOpenOption.APPEND)
                || options.contains(StandardOpenOption.DELETE_ON_CLOSE);
    }
}
