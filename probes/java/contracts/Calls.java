package inquest.contracts;

import inquest.common.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.stream.BaseStream;
import java.util.stream.Collectors;

/** Makes calls on a thread of their own, and gives up on one that does not end. */
final class Calls {
    private static final long MOST_CPU_NANOS = 2_000_000_000L;
    private static final int TICK_MILLIS = 50;
    private static final int MOST_IDLE_TICKS = 300;
    /** A thread that sleeps or waits uses its ticks up this much faster than one that may just lack a processor. */
    private static final int WAITING_COST = 15;
    private static final int LONGEST_TEXT = 80;
    private static final List<Class<?>> MISFITS = List.of(
            Error.class, ClassCastException.class, ArrayStoreException.class, UnsupportedOperationException.class,
            SecurityException.class, IOException.class, UncheckedIOException.class);
    private static final List<Class<?>> LAZY = List.of(Iterator.class, BaseStream.class, Future.class);

    private final Project project;
    private final Target target;
    private final Conditions.Compiled conditions;

    Calls(Project project, Target target, Conditions.Compiled conditions) {
        this.project = project;
        this.target = target;
        this.conditions = conditions;
    }

    /** After a `lost` call its thread is still running, so the engine ends this JVM. */
    List<Map<String, Object>> make(List<List<Map<String, Object>>> calls) throws InterruptedException {
        List<Map<String, Object>> results = new CopyOnWriteArrayList<>();
        Thread worker = new Thread(() -> calls.forEach(call -> results.add(withRefusals(call(call)))), "checked-call");
        worker.setContextClassLoader(project.loader);
        worker.setDaemon(true);
        worker.start();
        long startedAt = 0;
        long last = 0;
        int idleTicks = 0;
        for (int seen = 0; worker.isAlive() && last - startedAt < MOST_CPU_NANOS && idleTicks < MOST_IDLE_TICKS; ) {
            worker.join(TICK_MILLIS);
            // Time is counted on the processor, so that a busy machine changes no outcome.
            long now = worker.isAlive() ? ManagementFactory.getThreadMXBean().getThreadCpuTime(worker.getId()) : last;
            int cost = worker.getState() == Thread.State.RUNNABLE ? 1 : WAITING_COST;
            idleTicks = now == last && results.size() == seen ? idleTicks + cost : 0;
            if (results.size() > seen) startedAt = now;
            seen = results.size();
            last = now;
        }
        List<Map<String, Object>> made = new ArrayList<>(results);
        if (made.size() < calls.size()) {
            String how = idleTicks > 0 ? "it waited for something that never came" : "it was still running after 2 s";
            made.add(Json.object("ending", "lost", "shown", how));
        }
        return made;
    }

    private Map<String, Object> call(List<Map<String, Object>> inputs) {
        Values untouched;
        Values values;
        try {
            // Conditions get inputs of their own, since reading an iterator uses it up.
            untouched = new Values(project, inputs);
            values = new Values(project, inputs);
            if (target.hasReceiver && !Target.isInheritedBy(target.executable, values.built.get(0).getClass())) {
                return Json.object("ending", "unbuilt", "shown", "the instance's class overrides the method");
            }
        } catch (Throwable error) {
            return Json.object("ending", "unbuilt", "shown", shown(error));
        }
        List<Boolean> before = truths(conditions.before, untouched.built, new ArrayList<>());
        Map<String, Object> outcome = outcome(values.built, untouched.built);
        outcome.put("before", before);
        outcome.put("invented", values.standInAnswered || untouched.standInAnswered);
        return outcome;
    }

    private Map<String, Object> outcome(List<Object> values, List<Object> untouched) {
        Object result;
        try {
            Object[] arguments = values.subList(target.hasReceiver ? 1 : 0, values.size()).toArray();
            result = Members.invoke(target.executable, target.hasReceiver ? values.get(0) : null, arguments);
        } catch (InvocationTargetException wrapped) {
            Throwable error = wrapped.getCause();
            List<String> matches = target.exceptions.keySet().stream()
                    .filter(name -> target.exceptions.get(name).isInstance(error))
                    .collect(Collectors.toList());
            boolean misfit = MISFITS.stream().anyMatch(type -> type.isInstance(error));
            return Json.object("ending", "raised", "shown", shown(error), "matches", matches, "misfit", misfit);
        } catch (Throwable error) {
            return Json.object("ending", "unbuilt", "shown", shown(error));
        }
        values.add(result);
        untouched.add(result);
        List<String> errors = new ArrayList<>();
        Map<String, Object> outcome = Json.object(
                "ending", "returned",
                "after", truths(conditions.after, values, errors),
                "untouched", truths(conditions.after, untouched, new ArrayList<>()),
                "unfinished", LAZY.stream().anyMatch(type -> type.isInstance(result)),
                "shown", target.resultType() == null ? "normally" : shown(result));
        if (conditions.after.contains(null)) errors.add(0, conditions.compileError);
        if (!errors.isEmpty()) outcome.put("afterError", errors.get(0));
        return outcome;
    }

    private static List<Boolean> truths(List<Method> conditions, List<Object> arguments, List<String> errors) {
        List<Boolean> truths = new ArrayList<>();
        for (Method condition : conditions) {
            try {
                truths.add(condition == null ? null : (Boolean) condition.invoke(null, arguments.toArray()));
            } catch (Throwable failed) {
                truths.add(null);
                errors.add(shown(failed));
            }
        }
        return truths;
    }

    /** The guards are there only with the agent. They do not forget, so the engine ends a JVM in which they acted. */
    private static Map<String, Object> withRefusals(Map<String, Object> outcome) {
        try {
            outcome.put("refused", Class.forName("inquest.hooks.Guard").getMethod("refused").invoke(null));
        } catch (ReflectiveOperationException noAgent) {
            outcome.put("refused", List.of());
        }
        return outcome;
    }

    private static String shown(Object value) {
        if (value instanceof InvocationTargetException) return shown(((Throwable) value).getCause());
        String text;
        try {
            if (value instanceof Throwable) {
                String message = ((Throwable) value).getMessage();
                text = value.getClass().getSimpleName() + (message == null ? "" : ": " + message);
            } else if (value instanceof String) {
                text = '"' + (String) value + '"';
            } else {
                text = Arrays.deepToString(new Object[] {value});
                text = text.substring(1, text.length() - 1)
                        .replaceAll("(?:\\w+\\.)*([\\w$]+)@[0-9a-f]{1,8}\\b", "a $1");
            }
        } catch (Throwable failed) {
            text = "an instance of " + value.getClass().getSimpleName();
        }
        text = text.replace("\n", "\\n");
        return text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT - 1) + "…" : text;
    }
}
