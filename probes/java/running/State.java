package inquest.running;

import inquest.common.Json;
import inquest.hooks.Fields;
import inquest.hooks.Snapshots;
import inquest.hooks.Trace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a call leaves behind: in its result, its arguments, its instance, static fields and files. */
final class State {
    private static final String AS_GIVEN = "(as it was given)";

    private final Run run;
    private final Views views;
    /** Null until the classes are open. */
    private Map<String, Object> pristine;

    private Map<String, Object> before;
    private Map<String, Object> staticsBefore;
    private Object result = "nothing";

    State(Run run) {
        this.run = run;
        views = new Views(run);
    }

    void open(Class<?> owner) throws ClassNotFoundException {
        for (String name : run.program.stateful) Class.forName(name, false, run.classes);
        for (Class<?> each = owner; each != null; each = each.getEnclosingClass()) {
            Class.forName(each.getName(), true, run.classes);
        }
        pristine = statics(true);
    }

    void noteStart() {
        before = inside(null);
        staticsBefore = statics(false);
    }

    /** `Run.class` stands for none. Reading a stream is still a part of the call. */
    void noteResult(Object value) {
        if (value == Run.class) return;
        boolean isLazy = value instanceof java.util.stream.BaseStream || value instanceof java.util.Iterator;
        Trace.current.isListening = isLazy;
        result = views.of(value);
    }

    Map<String, Object> describe(Object value, Class<?> owner, boolean makesLaterCalls) {
        Map<String, Object> after = inside(value);
        Map<String, Object> arguments = new LinkedHashMap<>();
        Map<String, Object> globals = new LinkedHashMap<>();
        Map<String, Object> later = new LinkedHashMap<>();
        try {
            run.given.forEach((name, made) -> {
                if (name.equals(run.receiver)) addOpenFields(name, made.value, arguments);
                else if (Snapshots.plain(made.value) == null && !isUsedUp(made.value))
                    arguments.put(name, views.of(made.value));
            });
            for (Path file : files()) {
                if (Files.isRegularFile(file))
                    arguments.put("the file " + file.getFileName(), Snapshots.plain(textOf(file)));
            }
            statics(false).forEach((name, held) -> {
                if (!held.equals(staticsBefore.get(name))) globals.put(name, held);
            });
            if (makesLaterCalls) makeLaterCalls(value, owner, later);
        } catch (Error error) {
            // A later call that hangs or fills the heap is another method's affair.
            if (!Run.isStop(error) && !(error instanceof VirtualMachineError) && !(error instanceof LinkageError))
                throw error;
        }
        Map<String, Object> altered = new LinkedHashMap<>();
        for (String name : arguments.keySet()) altered.put(name, AS_GIVEN);
        Map<String, Object> state = Json.object(
                "result",
                result,
                "awaited",
                false,
                "arguments",
                arguments,
                "globals",
                globals,
                "invented",
                Map.of(),
                "altered",
                altered,
                "callbacks",
                Map.of(),
                "views",
                later,
                "isOrderedByChance",
                views.metUnordered,
                "guarded",
                run.program.facts.get("guarded"),
                "inside",
                Json.object("before", before, "after", after, "isShared", run.instances.metEdited));
        state.put("returnedArgument", ownerOf(value));
        return state;
    }

    private void addOpenFields(String name, Object owner, Map<String, Object> arguments) {
        for (Field field : Fields.of(owner.getClass())) {
            boolean isOpen = Classes.isExposed(field) && run.program.isInEveryVersion(field);
            if (isOpen) arguments.put(name + "." + field.getName(), views.of(Fields.read(field, owner)));
        }
    }

    private static boolean isUsedUp(Object value) {
        return value instanceof java.util.stream.BaseStream || value instanceof java.util.Iterator;
    }

    private void makeLaterCalls(Object value, Class<?> owner, Map<String, Object> later) {
        Object instance = run.receiver == null ? null : run.given.get(run.receiver).value;
        run.given.forEach((name, made) -> {
            if (made.value == null
                    || made.value instanceof Enum
                    || !run.classes.isEdited(made.value.getClass()) && made.value != instance) return;
            run.later.make(
                    name,
                    made.value,
                    Kind.own(made.value == instance ? owner : made.value.getClass()),
                    () -> inside(value),
                    later);
        });
        if (value != null && value != instance && run.classes.isEdited(value.getClass()) && !(value instanceof Enum)) {
            run.later.make("result", value, Kind.own(value.getClass()), () -> inside(value), later);
        }
        run.later.make(Kind.nameOf(owner, run.script.imports), null, Kind.own(owner), () -> inside(value), later);
    }

    /** A caller that changes a collection which it was given back may change an argument, or the instance. */
    private String ownerOf(Object value) {
        boolean isContainer = value instanceof Collection
                || value instanceof Map
                || (value != null && value.getClass().isArray());
        if (!isContainer || value.getClass().getName().matches(".*(Immutable|Unmodifiable|Empty).*")) return null;
        for (Map.Entry<String, Made> each : run.given.entrySet()) {
            if (each.getValue().value == value) return each.getKey();
            if (!each.getKey().equals(run.receiver)) continue;
            for (Field field : Fields.of(each.getValue().value.getClass())) {
                if (Fields.read(field, each.getValue().value) == value) return "this.<a field>";
            }
        }
        return null;
    }

    /** Private fields too. */
    private Map<String, Object> inside(Object value) {
        Map<String, Object> inside = new LinkedHashMap<>();
        Views all = new Views.Inside(run);
        run.classes.statics().forEach((name, field) -> {
            if (run.classes.isEdited(field.getDeclaringClass())) inside.put(name, all.of(Fields.read(field, null)));
        });
        run.given.forEach((name, made) -> {
            if (made.value != null && run.classes.isEdited(made.value.getClass())) inside.put(name, all.of(made.value));
        });
        if (value != null && run.classes.isEdited(value.getClass())) inside.put("result", all.of(value));
        return inside;
    }

    private Map<String, Object> statics(boolean withPrivate) {
        Map<String, Object> held = new LinkedHashMap<>();
        run.classes.statics().forEach((name, field) -> {
            // What is private to an unedited class is the same code's doing on both sides, and shows what was asked of
            // it.
            boolean isHidden = !Classes.isExposed(field) && run.classes.isEdited(field.getDeclaringClass());
            try {
                if (withPrivate || !isHidden) held.put(name, new Views.Inside(run).of(Fields.read(field, null)));
                run.program.stateful.add(field.getDeclaringClass().getName());
            } catch (LinkageError uninitialized) {
                // The run has met that failure itself, if it needed the class.
            }
        });
        return held;
    }

    /** Clears the files away, and lets the next run have the classes if nothing in them has changed. */
    void release() {
        Trace.current.stepsLeft = Math.max(Trace.current.stepsLeft, 100_000);
        try {
            List<Path> files = files();
            Collections.reverse(files);
            for (Path each : files) Files.delete(each);
            // What lies in an opaque object, such as a Random, may have changed unseen.
            boolean isClean = pristine != null
                    && pristine.equals(statics(true))
                    && !pristine.toString().matches("(?s).*(<[A-Z]|\\(unseen\\)).*");
            if (isClean) run.program.clean = run.classes;
        } catch (IOException | Trace.Stop | inquest.hooks.Coverage.Stopped error) {
            run.program.clean = null;
        }
    }

    private List<Path> files() {
        if (!Files.exists(run.folder)) return new ArrayList<>();
        try (Stream<Path> found = Files.walk(run.folder)) {
            return found.sorted().collect(Collectors.toList());
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private static String textOf(Path file) {
        try {
            return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        } catch (IOException unreadable) {
            return Snapshots.UNSEEN;
        }
    }
}
