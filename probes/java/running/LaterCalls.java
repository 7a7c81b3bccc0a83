package inquest.running;

import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Goes on to use an object after the call under test, since private state shows only in what later calls answer. */
final class LaterCalls {
    private static final int MOST_METHODS = 12;
    private static final int MOST_CHANGES = 3;

    private final Run run;
    private final List<Map.Entry<String, Made>> known = new ArrayList<>();

    LaterCalls(Run run) {
        this.run = run;
    }

    /** A later call is handed what an earlier one was, as `get` is the key of `put`. */
    void remember(String name, Made made) {
        if (made.value != null) known.add(0, Map.entry(name, made));
    }

    /** Each view is named by the statements that lead to it. With no `owner`, the calls are the class's static ones. */
    void make(String source, Object owner, Kind kind, Supplier<Object> state, Map<String, Object> views) {
        Class<?> type = owner == null ? kind.raw : owner.getClass();
        boolean hasState = owner == null
                ? !Statics.of(type).isEmpty()
                : run.classes.hasState(type) || !Statics.of(type).isEmpty();
        List<Method> methods = run.classes.methodsOf(type).stream()
                .filter(each -> Modifier.isStatic(each.getModifiers()) == (owner == null))
                .filter(each -> hasState ? !each.getName().startsWith("set") : run.program.isReader(each))
                .sorted(Comparator.comparing(
                        (Method each) -> run.program.isReader(each) ? 0 : each.getReturnType() == void.class ? 2 : 1))
                .limit(2 * MOST_METHODS)
                .collect(Collectors.toList());
        String earlier = "";
        int changes = 0;
        for (int at = 0, next = 0; at < methods.size(); at++) {
            Method method = methods.get(at);
            boolean isFirstTime = at >= next;
            if (!isFirstTime && method.getReturnType() == void.class) continue;
            next = Math.max(next, at + 1);
            List<Made> given = argumentsFor(method, kind);
            if (given == null) continue;
            String call = source + "." + method.getName() + Instances.listed(given);
            // The names have to agree on both sides, so a command counts as a change even where it made none.
            boolean isCommand = method.getReturnType() == void.class;
            Object before = isCommand || run.program.isReader(method) ? null : state.get();
            views.put(
                    earlier + call,
                    new Views(run)
                            .answerOf(
                                    method,
                                    owner,
                                    given.stream().map(each -> each.value).toArray()));
            if (!isCommand && (before == null || before.equals(state.get()))) continue;
            earlier += call + "; ";
            // What has answered before may now answer otherwise.
            if (isFirstTime && changes++ < MOST_CHANGES) at = -1;
        }
    }

    private List<Made> argumentsFor(Method method, Kind kind) {
        List<Made> given = new ArrayList<>();
        List<String> names = run.program.parameterNames(method);
        for (Parameter parameter : method.getParameters()) {
            String name = names.get(given.size());
            Kind wanted = Kind.of(parameter.getParameterizedType(), kind.variables());
            Class<?> type = MethodType.methodType(wanted.raw).wrap().returnType();
            // A collection may hold elements of another type.
            boolean mayReuse = type.getTypeParameters().length == 0;
            List<Map.Entry<String, Made>> fitting = known.stream()
                    .filter(each -> mayReuse && type.isInstance(each.getValue().value))
                    .collect(Collectors.toList());
            Map.Entry<String, Made> found = fitting.stream()
                    .filter(each -> each.getKey().equals(name))
                    .findFirst()
                    .orElse(fitting.isEmpty() ? null : fitting.get(0));
            try {
                given.add(
                        found != null
                                ? found.getValue()
                                : run.values.build(wanted, new Place("later", "later").member(name, name)));
            } catch (Made.Unconstructed unmade) {
                return null;
            }
        }
        return given;
    }
}
