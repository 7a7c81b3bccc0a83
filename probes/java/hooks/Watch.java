package inquest.hooks;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** A function whose values are recorded. Counts, not clocks, bound the work, so the same run records the same calls. */
public final class Watch {
    private static final int CALLS_KEPT = 5;
    private static final int CALLS_BEYOND_EXPECTED = 150;

    public final String file;
    public final String name;
    public final int startLine;
    public final int endLine;
    private final Deque<Call> calls = new ArrayDeque<>();
    private final int expected;
    private int seen;

    public Watch(String file, String name, int startLine, int endLine, int expected) {
        this.file = file;
        this.name = name;
        this.startLine = startLine;
        this.endLine = endLine;
        this.expected = expected;
    }

    /** The last calls are nearest to the failure. The first ones stand in if this run makes fewer. */
    synchronized Call begin(int line) {
        seen++;
        boolean late = expected - 2 * CALLS_KEPT < seen && seen <= expected + CALLS_BEYOND_EXPECTED;
        if (seen > CALLS_KEPT && !late) return null;
        if (calls.size() == CALLS_KEPT) calls.removeLast();
        calls.addFirst(new Call(this, line));
        return calls.getFirst();
    }

    /** Hands over the recorded calls, the latest first, and starts afresh. */
    public synchronized List<Call> take() {
        List<Call> taken = new ArrayList<>(calls);
        seen = 0;
        calls.clear();
        return taken;
    }
}
