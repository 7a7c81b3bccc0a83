package inquest.running;

import inquest.common.Json;
import inquest.hooks.Coverage;
import inquest.hooks.Guard;
import inquest.hooks.Show;
import inquest.hooks.Snapshots;
import inquest.hooks.Steady;
import inquest.hooks.Trace;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Makes one call as a plan says, and tells what happened. See engine/languages/observations.ts. */
final class Run implements Trace.Inventor {
    /** Java takes a step in a small part of the time that the plan's limit was made for. */
    private static final int STEPS_FOR_ONE = 30;

    private static final int MOST_EVENTS = 200;

    final Program program;
    final Classes classes;
    final Chooser chooser;
    final Path folder = Path.of(System.getProperty("java.io.tmpdir"), "files");
    final Script script = new Script();
    final Values values = new Values(this);
    final Instances instances = new Instances(this);
    final LaterCalls later = new LaterCalls(this);
    /** What stand-ins have answered, by the question. */
    final Map<String, Made> answers = new HashMap<>();
    /** The arguments by name, after the instance. */
    final Map<String, Made> given = new LinkedHashMap<>();

    Class<?> receiverType;
    String receiver;
    /** What a stand-in was told to throw. */
    Throwable intended;

    private final Map<String, Object> plan;
    private final Map<String, Map<String, Object>> offers;
    private final Trace trace;
    private final List<Object> events = new ArrayList<>();
    private final Map<String, Object> details = new LinkedHashMap<>();
    private final Map<String, Object> observation = Json.object("outcome", "completed");
    private State state;
    private int headerLine;

    Run(Program program, Map<String, Object> plan, Map<String, Map<String, Object>> offers) {
        this(program, plan, offers, program.clean == null ? new Classes(program) : program.clean);
        program.clean = null;
    }

    private Run(Program program, Map<String, Object> plan, Map<String, Map<String, Object>> offers, Classes classes) {
        this.program = program;
        this.plan = plan;
        this.offers = offers;
        this.classes = classes;
        chooser = new Chooser(plan, offers);
        trace = new Trace(program.layout);
    }

    static boolean isStop(Throwable error) {
        return error instanceof Trace.Stop || error instanceof Coverage.Stopped;
    }

    Map<String, Object> carryOut(Console console) {
        Thread.currentThread().setContextClassLoader(classes);
        Trace.current = trace;
        trace.inventor = this;
        trace.isListening = false;
        trace.notes = Boolean.TRUE.equals(plan.get("detailed")) && isSelection() ? new ArrayList<>() : null;
        Steady.listener = (kind, text) -> {
            if (trace.isListening) happened(kind, text, List.of(), text);
        };
        Guard.forget();
        List<Double> calls = Json.get(plan, "calls");
        Double index = calls.isEmpty() ? Json.get(program.facts, "target") : calls.get(calls.size() - 1);
        state = new State(this);
        try {
            if (index != null) call(program.function(index.intValue()), console);
            if (!calls.isEmpty()) observation.put("called", index);
        } catch (Throwable error) {
            end(error instanceof InvocationTargetException ? error.getCause() : error);
        }
        trace.isListening = false;
        describe(console);
        state.release();
        return observation;
    }

    boolean isSelection() {
        return program.isSelection;
    }

    private void call(Map<String, Object> function, Console console) throws ReflectiveOperationException {
        allowSteps();
        Executable target = program.find(classes, function);
        headerLine = Json.<Double>get(function, "line").intValue();
        // Classes outlast a run, so no fault may have a part in setting them up.
        Trace.fault = 0;
        state.open(target.getDeclaringClass());
        for (String each : namesOf(function)) script.declared.put(each, "");
        Steady.restart(Json.<Double>get(plan, "seed").longValue());
        Steady.moveOn(
                ((Number) plan.getOrDefault("elsewhen", 0)).intValue(),
                ((Number) plan.getOrDefault("secondsLater", 0)).doubleValue());
        Trace.fault = ((Number) plan.getOrDefault("fault", 0)).intValue();
        if (!target.getName().endsWith("$")) instances.prepareClass(target.getDeclaringClass());
        Object[] arguments = prepare(target, function);
        Assertions assertions = assertionsFor(target, function, arguments);
        if (!isSelection() && Json.<Boolean>get(plan, "detailed")) state.noteStart();
        allowSteps();
        console.clear();
        Guard.forget();
        trace.isListening = true;
        Object result = null;
        try {
            result = Members.invoke(target, instance(), arguments);
            boolean isVoid = target instanceof Method && ((Method) target).getReturnType() == void.class;
            String shown = isVoid ? null : Show.of(result);
            boolean hasReturned = !isSelection()
                    || (trace.layout.is(trace.latest, "returns") && trace.layout.is(trace.latest, "selected"));
            if (hasReturned) observation.putAll(Json.object("outcome", "returned", "detail", shown));
            if (hasReturned && isSelection()) observation.put("line", trace.layout.lineOf(trace.latest));
            if (hasReturned && !isVoid) Trace.note(trace.latest, "value", "return", result);
            // Reading any other result might change it before the conditions have seen it.
            boolean isData = Snapshots.plain(result) != null
                    || result instanceof Collection
                    || result.getClass().isArray();
            if (!isSelection()) state.noteResult(isVoid || (assertions != null && !isData) ? Run.class : result);
        } catch (InvocationTargetException thrown) {
            end(thrown.getCause());
            if (assertions != null) assertions.noteError(thrown.getCause());
            if (Boolean.TRUE.equals(plan.get("surveys")))
                observation.put("facts", new CallFacts(this, target).ofError(thrown.getCause()));
        }
        trace.isListening = false;
        console.settle();
        if (Boolean.TRUE.equals(plan.get("surveys")) && observation.get("outcome").equals("returned"))
            observation.put("facts", new CallFacts(this, target).of(result));
        if (assertions != null && observation.get("outcome").equals("returned")) assertions.noteResult(result);
        if (isSelection()
                || !Json.<Boolean>get(plan, "detailed")
                || !observation.get("outcome").toString().matches("returned|raised|exited")) return;
        int chosen = chooser.made.size();
        int supplied = script.injected.size();
        allowSteps();
        details.put(
                "state",
                state.describe(result, target.getDeclaringClass(), !Boolean.TRUE.equals(plan.get("skipsLaterCalls"))));
        chooser.keep(chosen);
        script.injected.subList(supplied, script.injected.size()).clear();
    }

    private List<String> namesOf(Map<String, Object> function) {
        return Json.get(isSelection() ? function : program.firstTarget(), "names");
    }

    private Object instance() {
        return receiver == null ? null : given.get(receiver).value;
    }

    /** Null for a program that has none. The same plan makes a second copy of the inputs. */
    private Assertions assertionsFor(Executable target, Map<String, Object> function, Object[] arguments)
            throws NoSuchMethodException {
        Map<String, Object> conditions = Json.get(program.facts, "conditions");
        if (conditions == null) return null;
        List<Double> asked = Json.get(plan, "asked");
        if (asked != null) {
            List<Object> all = Json.get(conditions, "after");
            conditions = new HashMap<>(conditions);
            conditions.put("after", asked.stream().map(at -> all.get(at.intValue())).collect(Collectors.toList()));
        }
        Run twin = new Run(program, plan, offers, classes);
        for (String each : namesOf(function)) twin.script.declared.put(each, "");
        allowSteps();
        Object[] copies = twin.prepare(target, function);
        Assertions.Inputs untouched = new Assertions.Inputs(twin.instance(), copies);
        Assertions made =
                new Assertions(conditions, target, chooser, new Assertions.Inputs(instance(), arguments), untouched);
        made.report.put("isUnsure", !twin.answers.isEmpty());
        observation.put("asserted", made.report);
        return made;
    }

    private void allowSteps() {
        trace.stepsLeft = STEPS_FOR_ONE * Json.<Double>get(plan, "steps").longValue();
    }

    private Object[] prepare(Executable target, Map<String, Object> function) throws NoSuchMethodException {
        Class<?> owner = target.getDeclaringClass();
        Map<String, Object> model = isSelection() ? function : program.firstTarget();
        List<String> names = namesOf(function);
        Kind own = Kind.own(owner);
        if (target instanceof Method && !Modifier.isStatic(target.getModifiers())) {
            receiverType = owner;
            receiver = Json.get(model, "receiver");
            given.put(receiver, instances.build(own, new Place(receiver, receiver), (Method) target));
            supply(receiver, own, given.get(receiver));
        }
        List<Object> arguments = new ArrayList<>();
        List<Object> keys = new ArrayList<>();
        if (names.size() != target.getParameterCount()) {
            throw new NoSuchMethodException("it now takes " + target.getParameterCount() + " arguments, so a call with "
                    + names.size() + " does not compile");
        }
        for (var parameter : target.getParameters()) {
            String name = names.get(arguments.size());
            Kind kind = Kind.of(parameter.getParameterizedType(), own.variables());
            Made made = values.build(kind, new Place(name, name));
            supply(name, kind, made);
            later.remember(name, Snapshots.plain(made.value) == null ? new Made(made.value, name) : made);
            given.put(name, made);
            arguments.add(made.value);
            keys.add(Json.object("key", name, "prefix", ""));
        }
        String ownName = Kind.nameOf(owner, script.imports);
        Type result = target instanceof Method ? ((Method) target).getGenericReturnType() : null;
        script.declared.put("result", (result == null ? own : Kind.of(result, own.variables())).source(script.imports));
        Map<String, Object> call = Json.object(
                "arguments",
                keys,
                "form",
                target instanceof Constructor ? "constructor" : "plain",
                "name",
                target instanceof Constructor ? ownName : (receiver == null ? ownName + "." : "") + target.getName());
        call.put("receiver", receiver);
        details.put("call", Modifier.isPrivate(target.getModifiers()) && !program.hasConditions() ? null : call);
        return arguments.toArray();
    }

    private void supply(String name, Kind kind, Made made) {
        if (script.declared.getOrDefault(name, "").isEmpty()) script.declared.put(name, kind.source(script.imports));
        if (made.value != null && StandIn.of(made.value) != null) return;
        boolean holdsObjects =
                made.source.matches("(?s).*\\bnew (?!(ArrayList|HashMap|HashSet|BigDecimal|BigInteger)\\b)\\w+[(<.].*");
        if (holdsObjects) script.constructed.putIfAbsent(name, List.of(made.source));
        script.supply(name, name, made.source, chooser.isFromModel(name) ? "model" : "predicted", 0);
    }

    @Override
    public Object variable(String name, Type type) {
        boolean wasListening = trace.isListening;
        trace.isListening = false;
        Kind kind = Kind.of(type, Map.of());
        Made made = values.build(kind, new Place(name, name));
        supply(name, kind, made);
        trace.isListening = wasListening;
        return made.value;
    }

    @Override
    public void hold(String name, Object value) {
        given.put(name, new Made(value, name));
    }

    @Override
    public Object answer(String name, Type type, Object[] arguments) {
        return StandIn.ask(this, name, Kind.of(type, Map.of()), arguments);
    }

    synchronized void happened(String kind, String target, List<Object> arguments, String text) {
        if (events.size() >= MOST_EVENTS) return;
        int line = trace.layout.lineOf(trace.latest);
        events.add(Json.object(
                "kind", kind, "target", target, "arguments", arguments, "text", Show.shorten(text, 200), "line", line));
    }

    private void end(Throwable error) {
        if (!trace.isOver) new Ending(this, trace, observation).note(error, headerLine);
    }

    private void describe(Console console) {
        List<Integer> completed = trace.statements(true);
        // Methods are there to be called, though none has been.
        for (int each = 0;
                isSelection()
                        && each
                                < Json.<List<Object>>get(program.facts, "statements")
                                        .size();
                each++) {
            if (trace.layout.is(each, "isHeader") && !completed.contains(each)) completed.add(each);
        }
        observation.putAll(Json.object(
                "completed",
                completed,
                "failed",
                trace.statements(false),
                "decided",
                trace.ways(),
                "choices",
                chooser.made.values()));
        List<String> refused = Guard.refused();
        if (!refused.isEmpty()) {
            observation.putAll(Json.object(
                    "refused", refused, "unobserved", "it tries to " + refused.get(0) + ", which is refused"));
        }
        if (!Json.<Boolean>get(plan, "detailed")) return;
        List<Object> compared = new ArrayList<>();
        List<Double> siteLines = Json.get(program.facts, "siteLines");
        trace.closest.forEach((site, sides) -> compared.add(
                Json.object("line", siteLines.get(site), "site", site, "left", sides[0], "right", sides[1])));
        Map<String, Object> computed = new LinkedHashMap<>();
        for (Trace.Note note : trace.notes == null ? List.<Trace.Note>of() : trace.notes) {
            if (note.kind.equals("value"))
                computed.put(
                        note.statement + note.name,
                        Json.object("statement", note.statement, "name", note.name, "value", note.value));
            if (note.kind.equals("pinned")) script.supply(note.name, note.name, note.value, "pinned", 0);
        }
        details.putAll(Json.object(
                "injected",
                script.injected,
                "computed",
                computed.values(),
                "events",
                events,
                "compared",
                compared,
                "output",
                console.output(),
                "errorOutput",
                console.errorOutput(),
                "constructed",
                script.constructed,
                "declared",
                script.declared,
                "imports",
                script.imports));
        observation.put("details", details);
    }
}
