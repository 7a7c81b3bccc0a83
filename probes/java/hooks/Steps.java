package inquest.hooks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Records each line that a test runs in the project's own methods, with their variables. Instrumented code calls it. */
public final class Steps {
    /** One call of a method. */
    private static final class Frame {
        final Map<String, Object> variables = new LinkedHashMap<>();
        String file;
        String name;
        int line;
        int number = -1;
        boolean hasBegun;
        /** The variables of its latest event, to which a static field is added as it is read. */
        Map<String, Object> told;
    }

    private static final int LONGEST_SQL = 400;
    private static final ThreadLocal<List<Frame>> underWay = ThreadLocal.withInitial(ArrayList::new);
    private static List<Object> events = new ArrayList<>();
    private static Sightings sightings = new Sightings(events);
    private static int skip;
    private static int most = -1;
    private static int total;
    private static int tick;
    private static int frames;
    /** Looking at a value can run the project's code, which the test did not. */
    private static boolean looking;

    /** Starts afresh, and records at most so many lines after the first `skipped`. */
    public static synchronized void begin(int skipped, int wanted) {
        events = new ArrayList<>();
        sightings = new Sightings(events);
        skip = skipped;
        most = wanted;
        total = tick = frames = 0;
        Warnings.take();
    }

    public static synchronized Map<String, Object> describe() {
        return Map.of("events", new ArrayList<>(events), "total", total, "warnings", Warnings.take());
    }

    /** A pool hands each statement on to the driver, so it is heard of twice. */
    public static synchronized void sql(String text) {
        if (text == null || !isRecording()) return;
        String flat = text.strip().replaceAll("\\s+", " ");
        Object event = Map.of(
                "is", "sql", "text", flat.length() > LONGEST_SQL ? flat.substring(0, LONGEST_SQL) + "\u2026" : flat);
        if (events.isEmpty() || !event.equals(events.get(events.size() - 1))) events.add(event);
    }

    public static void enter(String file, String name, int line) {
        Frame frame = new Frame();
        frame.file = file;
        frame.name = name;
        frame.line = line;
        underWay.get().add(frame);
    }

    public static void argument(Object value, String name) {
        assigned(value, name);
    }

    public static void assigned(Object value, String name) {
        innermost().variables.put(name, value);
    }

    /** A static field is known only once it is read, and had that value when the line began unless the line set it. */
    public static synchronized void readStatic(Object value, String name) {
        Frame frame = innermost();
        frame.variables.put(name, value);
        if (!isRecording() || frame.told == null || frame.told.containsKey(name)) return;
        looking = true;
        try {
            frame.told.put(name, sightings.note(value));
            sightings.look(tick - 1, true);
        } finally {
            looking = false;
        }
    }

    public static synchronized void line(int line) {
        if (looking) return;
        Frame frame = innermost();
        boolean isFirst = !frame.hasBegun;
        frame.hasBegun = true;
        total++;
        if (!isRecording()) return;
        if (frame.number < 0) {
            frame.number = frames++;
            tell(frame, Map.of("is", "enter", "file", frame.file, "line", frame.line, "name", frame.name));
            // By now, the arguments of a call that began before the record may have been given other values.
            if (!isFirst) frame.told.clear();
        }
        tell(frame, Map.of("is", "line", "line", line));
    }

    public static void returned(Object value) {
        leave("returned", value, true);
    }

    public static void returnedNothing() {
        leave("returned", null, false);
    }

    public static void raised(Throwable error) {
        leave("raised", null, false);
    }

    private static synchronized void leave(String how, Object value, boolean hasValue) {
        List<Frame> calls = underWay.get();
        Frame frame = calls.remove(calls.size() - 1);
        if (frame.number < 0 || !isRecording()) return;
        Map<String, Object> event = new LinkedHashMap<>(Map.of("is", "leave", "how", how));
        if (hasValue) event.put("value", sightings.note(value));
        tell(frame, event);
    }

    private static void tell(Frame frame, Map<String, Object> fields) {
        Map<String, Object> event = new LinkedHashMap<>(fields);
        frame.told = new LinkedHashMap<>();
        looking = true;
        try {
            frame.variables.forEach((name, value) -> frame.told.put(name, sightings.note(value)));
            sightings.look(tick++, false);
        } finally {
            looking = false;
        }
        event.put("frame", frame.number);
        event.put("variables", frame.told);
        events.add(event);
    }

    private static boolean isRecording() {
        return !looking && skip <= total && total <= skip + most;
    }

    private static Frame innermost() {
        List<Frame> calls = underWay.get();
        return calls.get(calls.size() - 1);
    }
}
