package inquest.running;

import inquest.common.Json;
import inquest.hooks.Show;
import inquest.hooks.Snapshots;
import inquest.hooks.Trace;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** An object for an interface that nothing usable implements. The same question always gets the same answer. */
final class StandIn implements InvocationHandler {
    final String name;
    private final Run run;
    private final Map<Type, Kind> variables;

    private StandIn(Run run, String name, Map<Type, Kind> variables) {
        this.run = run;
        this.name = name;
        this.variables = variables;
    }

    static Made make(Run run, Kind kind, Place place) {
        StandIn standIn = new StandIn(run, run.script.variable(place, kind), kind.variables());
        try {
            Object proxy = Proxy.newProxyInstance(run.classes, new Class<?>[] {kind.raw}, standIn);
            run.script.supply(standIn.name, place.name, "<object>", "predicted", 0);
            return new Made(proxy, standIn.name);
        } catch (IllegalArgumentException sealed) {
            throw new Made.Unconstructed("nothing within reach implements " + Show.nameOf(kind.raw));
        }
    }

    /** Null for any other value. */
    static StandIn of(Object value) {
        InvocationHandler handler = Proxy.isProxyClass(value.getClass()) ? Proxy.getInvocationHandler(value) : null;
        return handler instanceof StandIn ? (StandIn) handler : null;
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        if (method.getDeclaringClass() == Object.class) {
            if (method.getName().equals("equals")) return proxy == arguments[0];
            return method.getName().equals("hashCode") ? (Object) name.hashCode() : name;
        }
        Object[] given = arguments == null ? new Object[0] : arguments;
        if (method.isDefault() && Runtime.version().feature() >= 16) {
            Method real =
                    InvocationHandler.class.getMethod("invokeDefault", Object.class, Method.class, Object[].class);
            try {
                return real.invoke(null, proxy, method, given);
            } catch (java.lang.reflect.InvocationTargetException thrown) {
                if (!(thrown.getCause() instanceof IllegalAccessException)) throw thrown.getCause();
            }
        }
        Type result = method.getGenericReturnType();
        // What saves a thing gives it back.
        boolean givesBack = given.length == 1
                && result.equals(method.getGenericParameterTypes()[0])
                && run.program.commands.contains(method.getName())
                && Snapshots.plain(given[0]) == null;
        Object answer =
                ask(run, name + "." + method.getName(), Kind.of(givesBack ? void.class : result, variables), given);
        return givesBack ? given[0] : answer;
    }

    /** Notes a call of code that is not there, and gives its answer or throws what the code is ready for. */
    static Object ask(Run run, String target, Kind result, Object[] given) {
        Trace trace = Trace.current;
        String name = target.substring(target.lastIndexOf('.') + 1);
        List<String> shown = new ArrayList<>();
        List<Object> snapshots = new ArrayList<>();
        boolean wasListening = trace.isListening;
        trace.isListening = false;
        try {
            for (Object each : given) {
                Object snapshot = new Views(run).of(each);
                snapshots.add(List.of(String.valueOf(shown.size()), snapshot));
                shown.add(Snapshots.labelOf(snapshot));
            }
            boolean isVoid = result.boxed() == Void.class;
            boolean isEffect = isVoid || run.program.commands.contains(name);
            String text = target + "(" + String.join(", ", shown) + ")";
            if (wasListening) run.happened(isEffect ? "call" : "query", target, snapshots, text);
            String key = text.length() <= 80
                    ? text
                    : text.substring(0, 70) + "…" + Integer.toHexString(text.hashCode()) + ")";
            Place place = new Place(
                    key,
                    name.replaceFirst("^get(?=[A-Z])", "")
                            .replaceFirst(
                                    "^.",
                                    ""
                                            + Character.toLowerCase(name.replaceFirst("^get(?=[A-Z])", "")
                                                    .charAt(0))));
            if (wasListening) mayThrow(run, name, place);
            if (isVoid) return null;
            if (!run.answers.containsKey(key)) {
                Made made = run.values.build(result, place);
                run.answers.put(key, made);
                run.script.supply(key, name + "()", made.source, "predicted", trace.layout.lineOf(trace.latest));
            }
            return run.answers.get(key).value;
        } finally {
            trace.isListening = wasListening;
        }
    }

    private static void mayThrow(Run run, String name, Place place) {
        List<String> caught = run.program.caught.getOrDefault(name, List.of());
        List<Map<String, Object>> options = new ArrayList<>(List.of(Chooser.NONE));
        for (String each : caught) options.add(Json.object("kind", "raise", "type", each));
        int chosen = run.chooser.option(place.about("throws"), options, 0);
        Class<?> type = chosen == 0 ? null : run.classes.named(caught.get(chosen - 1));
        if (type == null) return;
        for (Class<?>[] parameters : new Class<?>[][] {{String.class}, {}}) {
            try {
                Constructor<?> maker = (type.isAssignableFrom(RuntimeException.class) ? RuntimeException.class : type)
                        .getConstructor(parameters);
                run.intended = (Throwable)
                        maker.newInstance(parameters.length == 0 ? new Object[0] : new Object[] {name + " failed"});
            } catch (ReflectiveOperationException unmade) {
                continue;
            }
            String source = "new " + Kind.nameOf(run.intended.getClass(), run.script.imports)
                    + (parameters.length == 0 ? "()" : "(\"" + name + " failed\")");
            run.script.supply(
                    place.key,
                    name + "()",
                    "throw " + source,
                    "predicted",
                    Trace.current.layout.lineOf(Trace.current.latest));
            throw Trace.<RuntimeException>rethrow(run.intended);
        }
    }
}
