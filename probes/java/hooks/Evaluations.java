package inquest.hooks;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Keeps what an expression that Inquest put into the code came to: the first times, and the latest. */
public final class Evaluations {
    private static final int KEPT_AT_EACH_END = 50;
    private static final List<Object> kept = new ArrayList<>();
    private static int times;

    public static void note(Object value) {
        keep("value", Show.of(value));
    }

    public static void fail(Object error) {
        if (!(error instanceof Coverage.Stopped)) keep("error", Show.of(error));
    }

    private static synchronized void keep(String kind, String text) {
        if (kept.size() == 2 * KEPT_AT_EACH_END) kept.remove(KEPT_AT_EACH_END);
        kept.add(Map.of("time", ++times, kind, text));
    }

    /** Adds them to a test's result. What follows belongs to the next one. */
    public static synchronized void moveTo(Map<String, Object> result) {
        if (times > 0) result.put("evaluations", new ArrayList<>(kept));
        kept.clear();
        times = 0;
    }
}
