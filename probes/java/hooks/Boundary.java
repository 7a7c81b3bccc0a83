package inquest.hooks;

import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One call of a recorded method: what it was handed, and what came of it. engine/languages/java/running/boundaries.ts calls it. */
public final class Boundary {
    private static final int CALLS_KEPT = 12;
    /** Null while no test is recorded. */
    public static volatile Log log;

    /** The calls of one test. */
    public static final class Log {
        public final List<Map<String, Object>> calls = new ArrayList<>();
        private final Map<Integer, Integer> counts = new HashMap<>();
        private final Map<String, Object> variation;
        private final Set<String> commands;
        private final List<Runnable> undoing = new ArrayList<>();
        private final boolean isTraced;

        public Log(Map<String, Object> variation, Set<String> commands, boolean isTraced) {
            this.variation = variation;
            this.commands = commands;
            this.isTraced = isTraced;
        }

        public void close() {
            undoing.forEach(Runnable::run);
        }

        private int number(String field) {
            return variation == null ? -1 : ((Number) variation.get(field)).intValue();
        }
    }

    private final Log owner = log;
    private final Map<String, Object> inputs = new LinkedHashMap<>();
    /** Null for a call that is not recorded. */
    private Map<String, Object> call;

    private Class<?> home;
    private boolean isToVary;
    private List<Object> mocks;
    private Set<Integer> earlierCalls;
    private Echo echo;

    public static Boundary enter(int watch, Class<?> home) {
        Boundary boundary = new Boundary();
        Log log = boundary.owner;
        if (log == null || Show.isShowing()) return boundary;
        synchronized (log) {
            int ordinal = log.counts.merge(watch, 1, Integer::sum) - 1;
            if (ordinal >= CALLS_KEPT) return boundary;
            boundary.home = home;
            boundary.isToVary = log.number("watch") == watch && log.number("call") == ordinal;
            boundary.call = new HashMap<>(
                    Map.of("watch", watch, "isVaried", false, "inputs", List.of(), "ending", "unfinished"));
            log.calls.add(boundary.call);
        }
        return boundary;
    }

    /** With a `type`, the method goes on with what this gives back. With none, the value can only be changed in place. */
    @SuppressWarnings("unchecked")
    public <T> T given(String name, T value, Class<?> type) {
        if (call == null) return value;
        Object taken = value;
        if (isToVary && owner.number("input") == inputs.size()) {
            Variation variation = new Variation(
                    (List<String>) owner.variation.get("path"), (Map<String, Object>) owner.variation.get("change"));
            try {
                Object varied = variation.apply(value, 0);
                boolean fits = type != null
                        && MethodType.methodType(type).wrap().returnType().isInstance(varied);
                if (fits) taken = varied;
                call.put("isVaried", fits || varied == value);
            } catch (ReflectiveOperationException | RuntimeException impossible) {
                call.put("isVaried", false);
            }
            owner.undoing.addAll(variation.undoing);
        }
        inputs.put(name, taken);
        return (T) taken;
    }

    public void begin() {
        if (call == null) return;
        call.put("inputs", named());
        mocks = Mocks.among(inputs.values());
        earlierCalls = Mocks.callsOf(mocks).keySet();
        if (!owner.isTraced) return;
        Trace.current.notes = new ArrayList<>();
        echo = Echo.start();
    }

    public void gives(Object result) {
        if (call != null) call.put("result", new Lazy().of(result));
        if (call != null && owner.isTraced) call.put("shown", Show.of(result));
    }

    public void raised(Throwable error) {
        if (call == null || error instanceof Coverage.Stopped) return;
        String message = error.getMessage() == null ? "" : error.getMessage();
        call.put(
                "error",
                Map.of(
                        "type",
                        Show.nameOf(error.getClass()),
                        "message",
                        message,
                        "deliberate",
                        Trace.current.isDeliberate(error)));
    }

    public void leave() {
        if (echo != null) echo.stop();
        if (call == null || Coverage.stopping) return;
        call.put("ending", call.containsKey("error") ? "raised" : "returned");
        call.put("inputsAfter", named());
        Map<String, Object> outside = new LinkedHashMap<>();
        Map<Integer, Object> made = Mocks.callsOf(mocks);
        made.keySet().removeAll(earlierCalls);
        if (!mocks.isEmpty()) outside.put("the calls of mocks", Mocks.effectsAmong(made.values(), owner.commands));
        for (Field field : home.getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers()) || field.isSynthetic() || !field.trySetAccessible()) continue;
            Object value = Fields.read(field, null);
            boolean isConstant = Modifier.isFinal(field.getModifiers())
                    && (Snapshots.plain(value) != null || !Fields.isOfJdk(value.getClass()));
            String name = (Modifier.isPrivate(field.getModifiers()) ? "_" : "") + home.getSimpleName() + "."
                    + field.getName();
            if (!isConstant) outside.put(name, new Snapshots().of(value));
        }
        call.put("outside", outside);
        if (owner.isTraced && Trace.current.notes != null) call.put("notes", Trace.current.notes);
        Trace.current.notes = null;
    }

    private List<Object> named() {
        List<Object> named = new ArrayList<>();
        inputs.forEach((name, value) -> named.add(List.of(name, new Snapshots().of(value))));
        return named;
    }

    /** Reading a stream or calling a function would change the test, so what they hold stays unseen. */
    private static final class Lazy extends Snapshots {
        @Override
        protected Object whole(Object value) throws ReflectiveOperationException {
            Object seen = super.whole(value);
            return seen instanceof String && ((String) seen).startsWith("<") && !seen.equals("<mock>") ? UNSEEN : seen;
        }
    }
}
