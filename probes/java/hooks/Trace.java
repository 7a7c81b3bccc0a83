package inquest.hooks;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What the marked statements of one file did. engine/languages/java/running/mark.ts writes the calls of it. */
public final class Trace {
    /** The one that hears the marks. */
    public static volatile Trace current = new Trace(new Layout("", List.of()));

    /** Which of the faults in a text that holds several is switched on. */
    public static volatile int fault;

    private static final int MOST_NOTES = 2000;

    /** Where a file's statements lie. */
    public static final class Layout {
        final String fileName;
        final List<Map<String, Object>> statements;

        public Layout(String fileName, List<Map<String, Object>> statements) {
            this.fileName = fileName;
            this.statements = statements;
        }

        public int lineOf(int statement) {
            return statement < 0 ? 0 : ((Number) statements.get(statement).get("line")).intValue();
        }

        public boolean is(int statement, String quality) {
            return statement >= 0
                    && Boolean.TRUE.equals(statements.get(statement).get(quality));
        }

        boolean holds(int statement, int line) {
            return lineOf(statement) <= line
                    && line <= ((Number) statements.get(statement).get("endLine")).intValue();
        }
    }

    /** Supplies what a selection lacks. */
    public interface Inventor {
        Object variable(String name, Type type);

        Object answer(String name, Type type, Object[] arguments);

        /** What a call that the user gave does to this value counts. */
        void hold(String name, Object value);
    }

    /** Carries a type to run time. */
    public abstract static class Of<T> {
        Type type() {
            return ((ParameterizedType) getClass().getGenericSuperclass()).getActualTypeArguments()[0];
        }
    }

    /** Ends a run. Every later mark throws it again, so no handler can hold it back. */
    public static final class Stop extends Error {
        private static final long serialVersionUID = 1;
    }

    /** A statement started, or read, was given or came to a value. */
    public static final class Note {
        public final int statement;
        public final String kind;
        public final String name;
        public final String value;

        Note(int statement, String kind, String name, String value) {
            this.statement = statement;
            this.kind = kind;
            this.name = name;
            this.value = value;
        }
    }

    public final Layout layout;
    public Inventor inventor;
    /** While it is false, marks only count steps. */
    public boolean isListening = true;

    public long stepsLeft = Long.MAX_VALUE;
    /** The selection is over. */
    public boolean isOver;

    public int latest = -1;
    /** Null unless they are wanted. */
    public List<Note> notes;

    public final BitSet decided = new BitSet();
    /** By site: the two sides where they came closest. */
    public final Map<Integer, double[]> closest = new TreeMap<>();

    private final int[] finishes;
    private final long[] startedAt;
    private final Map<Integer, Integer> unmatched = new TreeMap<>();
    private final double[] lefts = new double[256];
    private long clock;

    public Trace(Layout layout) {
        this.layout = layout;
        finishes = new int[layout.statements.size()];
        startedAt = new long[finishes.length];
    }

    public static void at(int statement) {
        tick();
        Trace trace = current;
        if (!trace.isListening || statement >= trace.finishes.length) return;
        trace.finishes[statement]++;
        trace.startedAt[statement] = ++trace.clock;
        trace.latest = statement;
        if (trace.notes != null) trace.keep(statement, "start", "", null);
    }

    public static void tick() {
        if (--current.stepsLeft < 0) throw new Stop();
    }

    public static void end() {
        if (!current.isListening) return;
        current.isOver = true;
        current.stepsLeft = 0;
        throw new Stop();
    }

    public static boolean part(int part, boolean value) {
        if (current.isListening) current.decided.set(2 * part + (value ? 1 : 0));
        return value;
    }

    /** A part that binds a name cannot be an argument. It was false if it was tried more often than it held. */
    public static boolean tries(int part) {
        if (current.isListening) current.unmatched.merge(part, 1, Integer::sum);
        return true;
    }

    public static boolean holds(int part) {
        if (current.isListening) current.unmatched.merge(part, -1, Integer::sum);
        return part(part, true);
    }

    public static void caught(Throwable error) {
        if (current.isListening) current.spoil(error, 1);
    }

    public static void note(int statement, String kind, String name, Object value) {
        if (current.isListening && current.notes != null) current.keep(statement, kind, name, Show.of(value));
    }

    static void printed(String text) {
        if (current.notes != null && current.latest >= 0) current.keep(current.latest, "output", "", text);
    }

    public static <T> T noting(String kind, String name, T value) {
        note(current.latest, kind, name, value);
        return value;
    }

    public static boolean noting(String kind, String name, boolean value) {
        return noting(kind, name, (Boolean) value);
    }

    public static char noting(String kind, String name, char value) {
        return noting(kind, name, (Character) value);
    }

    public static int noting(String kind, String name, int value) {
        return noting(kind, name, (Integer) value);
    }

    public static long noting(String kind, String name, long value) {
        return noting(kind, name, (Long) value);
    }

    public static float noting(String kind, String name, float value) {
        return noting(kind, name, (Float) value);
    }

    public static double noting(String kind, String name, double value) {
        return noting(kind, name, (Double) value);
    }

    /** A `return` has worked out its value, for which other statements may have run. */
    public static void left(int statement) {
        if (current.isListening) current.latest = statement;
    }

    public static void hold(String name, Object value) {
        current.inventor.hold(name, value);
    }

    @SuppressWarnings("unchecked")
    public static <T> T invent(String name, Of<T> type) {
        return (T) current.inventor.variable(name, type.type());
    }

    @SuppressWarnings("unchecked")
    public static <T> T answer(String name, Of<T> type, Object[] arguments) {
        return (T) current.inventor.answer(name, type.type(), arguments);
    }

    @SuppressWarnings("unchecked")
    public static <E extends Throwable> RuntimeException rethrow(Throwable error) throws E {
        throw (E) error;
    }

    // Each gives its value back with its own type, so that the code around it means what it meant.
    // An even place is the left side of a comparison, the next one its right side, and a negative one a statement.
    public static boolean see(int place, boolean value) {
        saw(place, Double.NaN);
        return value;
    }

    public static byte see(int place, byte value) {
        saw(place, value);
        return value;
    }

    public static short see(int place, short value) {
        saw(place, value);
        return value;
    }

    public static char see(int place, char value) {
        saw(place, value);
        return value;
    }

    public static int see(int place, int value) {
        saw(place, value);
        return value;
    }

    public static long see(int place, long value) {
        saw(place, value);
        return value;
    }

    public static float see(int place, float value) {
        saw(place, value);
        return value;
    }

    public static double see(int place, double value) {
        saw(place, value);
        return value;
    }

    public static <T> T see(int place, T value) {
        boolean isNumber = value instanceof Number && value.getClass().getClassLoader() == null;
        saw(place, isNumber ? ((Number) value).doubleValue() : Double.NaN);
        return value;
    }

    private static void saw(int place, double value) {
        Trace trace = current;
        if (place < 0) at(-place - 1);
        else if (place % 2 == 0) trace.lefts[place / 2 % trace.lefts.length] = value;
        else if (trace.isListening) trace.compare(place / 2, trace.lefts[place / 2 % trace.lefts.length], value);
    }

    private synchronized void compare(int site, double left, double right) {
        if (!Double.isFinite(left - right)) return;
        double[] best = closest.get(site);
        if (best == null || Math.abs(left - right) < Math.abs(best[0] - best[1])) {
            closest.put(site, new double[] {left, right});
        }
    }

    private synchronized void keep(int statement, String kind, String name, String value) {
        if (notes.size() < MOST_NOTES) notes.add(new Note(statement, kind, name, value));
    }

    /** The statements of this file that an error passed through, the innermost first. */
    public List<Integer> pathOf(Throwable error) {
        List<Integer> path = new ArrayList<>();
        for (StackTraceElement frame : error.getStackTrace()) {
            if (!layout.fileName.equals(frame.getFileName()) || path.size() > 20) continue;
            int found = -1;
            for (int each = 0; each < finishes.length; each++) {
                boolean isLater = startedAt[each] > (found < 0 ? 0 : startedAt[found]);
                if (isLater && !path.contains(each) && layout.holds(each, frame.getLineNumber())) found = each;
            }
            if (found >= 0 && !layout.is(found, "isHeader")) path.add(found);
        }
        return path;
    }

    /** The innermost statements that an error passed through did not complete, but for a `throw`. */
    public void spoil(Throwable error, int most) {
        List<Integer> path = pathOf(error);
        for (int each : path.subList(0, Math.min(most, path.size()))) {
            if (!layout.is(each, "throws") && finishes[each] > 0) finishes[each]--;
        }
    }

    /** With false, those that started and never completed. */
    public List<Integer> statements(boolean completed) {
        List<Integer> found = new ArrayList<>();
        for (int each = 0; each < finishes.length; each++) {
            if (startedAt[each] > 0 && finishes[each] > 0 == completed) found.add(each);
        }
        return found;
    }

    /** Twice a part's number, and 1 more where it was true. */
    public List<Integer> ways() {
        unmatched.forEach((part, count) -> {
            if (count > 0) decided.set(2 * part);
        });
        List<Integer> ways = new ArrayList<>();
        decided.stream().forEach(ways::add);
        return ways;
    }

    /** Whether the code asked for this error, or met it by accident. */
    public boolean isDeliberate(Throwable error) {
        StackTraceElement[] stack = error.getStackTrace();
        if (stack.length == 0) return true;
        if (stack[0].getMethodName().matches("orElseThrow|requireNonNull")) return true;
        if (stack[0].getModuleName() != null || error instanceof LinkageError) return false;
        boolean mayBeImplicit = error.getClass()
                .getName()
                .matches(
                        "java\\.lang\\.(NullPointer|Arithmetic|ArrayIndexOutOfBounds|ClassCast|NegativeArraySize|ArrayStore).*");
        return !mayBeImplicit || (layout.fileName.equals(stack[0].getFileName()) && layout.is(latest, "throws"));
    }
}
