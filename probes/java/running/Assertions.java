package inquest.running;

import inquest.common.Json;
import inquest.hooks.Show;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.BaseStream;

/** Calls the methods that hold a target's conditions. See engine/languages/java/running/conditions.ts. */
final class Assertions {
    private static final int LONGEST_TEXT = 80;
    private static final List<Class<?>> MISFITS = List.of(
            Error.class,
            ClassCastException.class,
            ArrayStoreException.class,
            UnsupportedOperationException.class,
            SecurityException.class,
            IOException.class,
            UncheckedIOException.class);
    private static final List<Class<?>> LAZY = List.of(Iterator.class, BaseStream.class, Future.class);

    final Map<String, Object> report;

    private final Map<String, Object> conditions;
    private final Executable target;
    private final Chooser chooser;
    private final Inputs inputs;
    private final Inputs untouched;
    private final List<Object> kept;

    /** The instance, if there is one, and the arguments. */
    static final class Inputs {
        final Object receiver;
        final Object[] arguments;

        Inputs(Object receiver, Object[] arguments) {
            this.receiver = receiver;
            this.arguments = arguments;
        }
    }

    /** The conditions before the call get the `untouched` inputs, since reading an iterator uses it up. */
    Assertions(Map<String, Object> conditions, Executable target, Chooser chooser, Inputs inputs, Inputs untouched) {
        this.conditions = conditions;
        this.target = target;
        this.chooser = chooser;
        this.inputs = inputs;
        this.untouched = untouched;
        report = Json.object("inputs", chooser.made.size(), "after", List.of(), "untouched", List.of());
        report.put("lineage", List.of());
        report.put("before", values("before", untouched, List.of(), new ArrayList<>()));
        kept = values("kept", inputs, List.of(), new ArrayList<>());
    }

    void noteResult(Object result) {
        List<Object> last = new ArrayList<>(kept);
        if (target instanceof Constructor || ((Method) target).getReturnType() != void.class) last.add(result);
        List<String> errors = new ArrayList<>();
        int asked = chooser.made.size();
        List<Object> after = values("after", inputs, last, errors);
        if (chooser.made.size() > asked || kept.contains(null)) after.replaceAll(each -> null);
        report.put("after", after);
        report.put("untouched", values("after", untouched, last, new ArrayList<>()));
        report.put("unfinished", LAZY.stream().anyMatch(type -> type.isInstance(result)));
        if (!errors.isEmpty()) report.put("afterError", errors.get(0));
    }

    void noteError(Throwable error) {
        List<Object> lineage = new ArrayList<>();
        for (Class<?> each = error.getClass(); each != null; each = each.getSuperclass()) {
            if (each.getCanonicalName() == null) continue;
            lineage.add(Json.object("name", each.getSimpleName(), "home", each.getCanonicalName()));
        }
        report.put("lineage", lineage);
        report.put("misfit", MISFITS.stream().anyMatch(type -> type.isInstance(error)));
    }

    private List<Object> values(String moment, Inputs given, List<Object> last, List<String> errors) {
        List<Object> arguments = new ArrayList<>(Arrays.asList(given.arguments));
        arguments.addAll(last);
        List<Object> values = new ArrayList<>();
        for (Map<String, String> each : Json.<List<Map<String, String>>>get(conditions, moment)) {
            Object value = null;
            try {
                if (each.get("error") != null) errors.add(each.get("error"));
                else value = methodCalled(each.get("method")).invoke(given.receiver, arguments.toArray());
            } catch (ReflectiveOperationException | RuntimeException | LinkageError failure) {
                Throwable error = failure instanceof InvocationTargetException ? failure.getCause() : failure;
                String message = error.getMessage() == null ? "" : ": " + error.getMessage();
                errors.add(Show.shorten(error.getClass().getSimpleName() + message, LONGEST_TEXT));
            }
            values.add(value);
        }
        return values;
    }

    private Method methodCalled(String name) throws NoSuchMethodException {
        for (Method each : target.getDeclaringClass().getDeclaredMethods()) {
            if (each.getName().equals(name) && each.trySetAccessible()) return each;
        }
        throw new NoSuchMethodException(name);
    }
}
