package inquest.hooks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Records the functions and lines that a test reaches, and from which of its own lines. Instrumented code calls it. */
public final class Coverage {
    /** While it is set, instrumented code throws `Stopped`. That is how a thread that loops for ever is ended. */
    public static volatile boolean stopping;
    public static boolean recording;

    private static final int DEEPEST = 12;
    private static final Set<String> classNames = ConcurrentHashMap.newKeySet();
    private static final List<Unit> touched = new ArrayList<>();
    private static final Set<Unit> initializing = new LinkedHashSet<>();
    /** How many static initializers are under way. */
    private static int initializers;
    private static volatile Unit[] units = new Unit[1024];
    private static int count;
    /** It moves with each line of the test. */
    private static int epoch;
    private static int testLine;
    private static String testClass = "";
    private static String testName = "";

    public static final class Stopped extends Error {
        private static final long serialVersionUID = 1;
    }

    public static synchronized int register(Unit unit) {
        Unit[] grown = count < units.length ? units : Arrays.copyOf(units, 2 * count);
        grown[count] = unit;
        units = grown;
        classNames.add(unit.className);
        return count++;
    }

    /** Says which method is the test from now on. With empty names, what runs counts as a fixture. */
    public static synchronized void expect(String className, String name) {
        testClass = className;
        testName = name;
        // One that threw has never said that it ended.
        initializers = 0;
        testLine = 0;
        epoch++;
    }

    /** Hands over each unit that ran since last time, and then forgets that it did. */
    public static synchronized void drain(Consumer<Unit> reader) {
        for (Unit unit : touched) {
            if (!unit.isTest) reader.accept(unit);
            Arrays.fill(unit.firstFrom, 0);
            unit.testLines.clear();
            unit.calls = 0;
        }
        touched.clear();
        epoch++;
    }

    public static void poll() {
        if (stopping) throw new Stopped();
    }

    public static void enter(int id) {
        if (!recording) return;
        Unit unit = units[id];
        if (unit.isInitializer) initializers++;
        if (initializers > 0) return;
        if (unit.epoch != epoch) touch(unit);
        unit.calls++;
    }

    public static void line(int id, int index) {
        if (stopping) throw new Stopped();
        if (!recording) return;
        Unit unit = units[id];
        if (initializers > 0) {
            if (!unit.ranAtLoad[index]) noteAtLoad(unit, index);
            return;
        }
        if (unit.epoch != epoch) touch(unit);
        if (unit.isTest && testLine != unit.lines[index]) {
            testLine = unit.lines[index];
            unit.epoch = ++epoch;
        }
        if (unit.firstFrom[index] == 0) unit.firstFrom[index] = testLine + 1;
    }

    /** What static initializers have run. It runs once, and serves every later test as much as the first. */
    public static synchronized List<Unit> ranAtLoad() {
        return new ArrayList<>(initializing);
    }

    private static synchronized void noteAtLoad(Unit unit, int index) {
        unit.ranAtLoad[index] = true;
        initializing.add(unit);
    }

    /** An initializer or an annotated method has returned. After the test's own, what runs is a fixture. */
    public static void leave(int id) {
        if (units[id].isInitializer && initializers > 0) initializers--;
        if (!recording || !units[id].isTest) return;
        testLine = 0;
        epoch++;
    }

    private static synchronized void touch(Unit unit) {
        unit.epoch = epoch;
        if (unit.testLines.contains(testLine)) return;
        boolean first = unit.testLines.isEmpty();
        if (first) touched.add(unit);
        unit.testLines.add(testLine);
        unit.isTest = unit.name.equals(testName) && unit.className.equals(testClass);
        if (first || unit.depth > 1) {
            int depth = StackWalker.getInstance().walk(new Depth());
            unit.depth = first ? depth : Math.min(unit.depth, depth);
        }
    }

    /** 1 for a function that the test, or a lambda in it, calls itself. Frames of libraries do not count. */
    private static final class Depth implements Function<Stream<StackWalker.StackFrame>, Integer> {
        @Override
        public Integer apply(Stream<StackWalker.StackFrame> stack) {
            int depth = 0;
            Iterator<StackWalker.StackFrame> frames = stack.iterator();
            for (int seen = 0; frames.hasNext() && depth < DEEPEST && seen < 5 * DEEPEST; seen++) {
                StackWalker.StackFrame frame = frames.next();
                if (!classNames.contains(frame.getClassName())) continue;
                if (frame.getClassName().equals(testClass)) {
                    String name = frame.getMethodName();
                    if (name.equals(testName) || name.startsWith("lambda$" + testName + "$")) break;
                }
                depth++;
            }
            return Math.max(1, depth);
        }
    }
}
