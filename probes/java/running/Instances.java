package inquest.running;

import inquest.common.Json;
import inquest.hooks.Fields;
import inquest.hooks.Show;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Makes real objects as a caller would: by a constructor, a factory or a builder, and then some public calls. */
final class Instances {
    private static final int ATTEMPTS = 5;
    private static final int MOST_OBJECTS = 150;
    private static final int STEPS_OF_RECEIVER = 4;
    private static final int STEPS_OF_ARGUMENT = 2;
    private static final int MOST_METHODS = 12;
    private static final int MOST_SETTERS = 10;
    private static final String INJECTS = "Autowired|Inject|Resource|Value|PersistenceContext";
    private static final List<Map<String, Object>> SET_OR_NOT = List.of(option("set"), option("left alone"));

    /** An edited method or constructor, other than the one under test, had a hand in the inputs. */
    boolean metEdited;

    private final Run run;
    private final List<Class<?>> underWay = new ArrayList<>();
    private int count;

    Instances(Run run) {
        this.run = run;
    }

    static Map<String, Object> option(String label) {
        return Json.object("kind", "instance", "type", label);
    }

    boolean hasRoom() {
        return count < MOST_OBJECTS;
    }

    /** With a `method`, the value is one to call that on. */
    Made build(Kind kind, Place place, Method method) {
        long nesting = underWay.stream().filter(each -> each == kind.raw).count();
        if (nesting > 2 || underWay.size() > 8 || (!hasRoom() && place.depth > 0)) return Made.NULL;
        List<Member> makers = run.classes.makersOf(kind.raw, method);
        boolean mayStandIn = method == null && kind.raw.isInterface();
        if (makers.isEmpty() && !mayStandIn) {
            if (place.depth > 1 || (method == null && run.isSelection())) return Made.NULL;
            // What the docs promise for null can be checked even where nothing else can be made.
            if (method == null && run.program.hasConditions() && run.values.mayBeNull(kind, place)) {
                run.chooser.option(place, List.of(Chooser.NONE), 0);
                return Made.NULL;
            }
            throw new Made.Unconstructed("no constructor or factory within reach makes " + Show.nameOf(kind.raw));
        }
        List<Map<String, Object>> options =
                makers.stream().map(each -> option(Members.idOf(each))).collect(Collectors.toList());
        if (makers.isEmpty()) options.add(Json.object("kind", "object"));
        if (method == null && (nesting > 0 || run.values.mayBeNull(kind, place)))
            options.add(nesting > 1 ? 0 : options.size(), Chooser.NONE);
        int[] marks = {run.chooser.made.size(), run.script.injected.size(), run.chooser.attempt};
        underWay.add(kind.raw);
        try {
            for (int attempt = 1; ; attempt++) {
                Map<String, Object> chosen = options.get(run.chooser.option(place, options, 0));
                if (chosen.equals(Chooser.NONE)) return Made.NULL;
                if (makers.isEmpty()) return StandIn.make(run, kind, place);
                count++;
                try {
                    Member maker =
                            makers.get(options.indexOf(chosen) - (options.get(0).equals(Chooser.NONE) ? 1 : 0));
                    return prepared(kind, place, made(maker, kind, place), method != null);
                } catch (Made.Unconstructed refusal) {
                    if (attempt == ATTEMPTS && mayStandIn) return StandIn.make(run, kind, place);
                    if (attempt == ATTEMPTS) throw refusal;
                    run.chooser.keep(marks[0]);
                    run.script
                            .injected
                            .subList(marks[1], run.script.injected.size())
                            .clear();
                    run.chooser.attempt = marks[2] + attempt;
                }
            }
        } finally {
            run.chooser.attempt = marks[2];
            underWay.remove(underWay.size() - 1);
        }
    }

    private Made made(Member maker, Kind kind, Place place) {
        Class<?> home = maker.getDeclaringClass();
        String owner = Kind.nameOf(home, run.script.imports);
        if (maker instanceof Field) return new Made(call(maker, null, List.of()), owner + "." + maker.getName());
        List<Made> given = arguments((Executable) maker, kind.variables(), place, "");
        String opening = maker instanceof Constructor
                ? "new " + owner + (home.getTypeParameters().length > 0 ? "<>" : "")
                : owner + "." + maker.getName();
        Made made = new Made(call(maker, null, given), opening + listed(given));
        if (maker instanceof Constructor && home.isMemberClass() && !Modifier.isStatic(home.getModifiers())) {
            made = new Made(
                    made.value,
                    given.get(0).source + ".new " + home.getSimpleName() + listed(given.subList(1, given.size())));
        }
        if (made.value == null) throw new Made.Unconstructed(made.source + " gives null");
        return kind.raw.isInstance(made.value) ? made : built(made, kind, place);
    }

    private Made built(Made builder, Kind kind, Place place) {
        StringBuilder source = new StringBuilder(builder.source);
        Method last = null;
        boolean isLeftAlone = run.chooser.option(place.about("settings"), SET_OR_NOT, 1) == 1;
        for (Method each : run.classes.methodsOf(builder.value.getClass())) {
            if (each.getParameterCount() == 0 && each.getReturnType() == kind.raw) last = each;
            if (isLeftAlone
                    || each.getParameterCount() != 1
                    || !each.getReturnType().isInstance(builder.value)) continue;
            try {
                String property = Fields.propertyOf(each);
                Made given = run.values.build(
                        Kind.of(each.getGenericParameterTypes()[0], kind.variables()),
                        place.member(property, property));
                call(each, builder.value, List.of(given));
                source.append('.').append(each.getName()).append(listed(List.of(given)));
            } catch (Made.Unconstructed refused) {
                // A caller would leave it as it is.
            }
        }
        if (last == null) throw new Made.Unconstructed(builder.source + " cannot build it");
        return new Made(call(last, builder.value, List.of()), source + "." + last.getName() + "()");
    }

    private Made prepared(Kind kind, Place place, Made made, boolean isReceiver) {
        Class<?> type = made.value.getClass();
        List<String> steps = new ArrayList<>();
        if (run.classes.isOwn(type) && !(made.value instanceof Enum)) {
            if (!made.source.endsWith(".build()")) fill(made.value, kind, place, steps);
            if (place.depth == 0)
                takeSteps(made.value, kind, place, isReceiver ? STEPS_OF_RECEIVER : STEPS_OF_ARGUMENT, steps);
        }
        if (steps.isEmpty() && (place.depth > 0 || made.value instanceof Enum)) return made;
        boolean isAsDeclared = isReceiver || steps.isEmpty() || type == kind.raw || !run.program.scope.reaches(type);
        String variable = run.script.variable(place, isAsDeclared ? kind : Kind.own(type));
        List<String> statements = new ArrayList<>(List.of(made.source));
        for (String step : steps)
            statements.add(step.startsWith(".") ? variable + step : "inject(" + variable + ", " + step + ")");
        run.script.constructed.put(variable, statements);
        return new Made(made.value, variable);
    }

    /** Sets what a framework would inject, and the open fields and properties that the code reads. */
    private void fill(Object owner, Kind kind, Place place, List<String> steps) {
        List<Member> members = new ArrayList<>();
        for (Field field : Fields.of(owner.getClass())) {
            boolean isInjected = Arrays.stream(field.getAnnotations())
                    .anyMatch(each -> each.annotationType().getSimpleName().matches(INJECTS));
            if (isInjected && Fields.read(field, owner) == null
                    || isInjected && field.getType().isPrimitive()) {
                steps.add('"' + field.getName() + "\", " + set(field, owner, kind, place).source);
            } else if (run.classes.isOpen(field)) {
                members.add(field);
            }
        }
        List<Method> setters = run.classes.methodsOf(owner.getClass()).stream()
                .filter(Instances::isSetter)
                .collect(Collectors.toList());
        for (Method each : setters) {
            if (setters.size() <= MOST_SETTERS || run.program.words.contains(Fields.propertyOf(each)))
                members.add(each);
        }
        if (members.isEmpty() || run.chooser.option(place.about("properties"), SET_OR_NOT, 0) == 1) return;
        for (Member each : members) {
            try {
                if (each instanceof Field) {
                    steps.add("." + each.getName() + " = " + set((Field) each, owner, kind, place).source);
                    continue;
                }
                String property = Fields.propertyOf((Method) each);
                Made given = run.values.build(
                        Kind.of(((Method) each).getGenericParameterTypes()[0], kind.variables()),
                        place.member(property, property));
                call(each, owner, List.of(given));
                steps.add("." + each.getName() + listed(List.of(given)));
            } catch (Made.Unconstructed refused) {
                // A caller would leave it as it is.
            }
        }
    }

    /** The static state that a class's callers can set, and the static calls that they may have made. */
    void prepareClass(Class<?> type) {
        Place place = new Place(type.getSimpleName(), type.getSimpleName());
        List<String> steps = new ArrayList<>();
        List<Field> open = Arrays.stream(type.getDeclaredFields())
                .filter(each ->
                        Modifier.isStatic(each.getModifiers()) && run.classes.isOpen(each) && each.trySetAccessible())
                .collect(Collectors.toList());
        if (!open.isEmpty()
                && run.chooser.option(place.about("fields"), List.of(Chooser.NONE, option("set")), 1) == 1) {
            for (Field each : open)
                steps.add("." + each.getName() + " = " + set(each, null, Kind.own(type), place).source);
        }
        if (Statics.of(type).stream().anyMatch(each -> !Classes.isExposed(each)))
            takeSteps(null, Kind.own(type), place, STEPS_OF_ARGUMENT, steps);
        String owner = Kind.nameOf(type, run.script.imports);
        if (!steps.isEmpty())
            run.script.constructed.put(
                    "beforehand", steps.stream().map(each -> owner + each).collect(Collectors.toList()));
    }

    private void takeSteps(Object owner, Kind kind, Place place, int most, List<String> steps) {
        Class<?> type = owner == null ? kind.raw : owner.getClass();
        if (owner != null && !run.classes.hasState(type)) return;
        List<Method> methods = run.classes.methodsOf(type).stream()
                .filter(each -> Modifier.isStatic(each.getModifiers()) == (owner == null)
                        && !run.program.isReader(each)
                        && !isSetter(each))
                .limit(MOST_METHODS)
                .collect(Collectors.toList());
        List<Map<String, Object>> options = new ArrayList<>(List.of(Chooser.NONE));
        for (Method each : methods) options.add(option(Members.idOf(each).replaceFirst(".*#", "")));
        for (int turn = 1; turn <= most && !methods.isEmpty(); turn++) {
            int chosen = run.chooser.option(place.about("call " + turn), options, turn <= 2 ? 1 : 0);
            if (chosen == 0) return;
            Method method = methods.get(chosen - 1);
            try {
                List<Made> given = arguments(method, kind.variables(), place, turn + ":" + method.getName() + ":");
                call(method, owner, given);
                steps.add("." + method.getName() + listed(given));
            } catch (Made.Unconstructed refused) {
                // The object has refused the call, and is as it was.
            }
        }
    }

    /** `prefix` tells the arguments of one call from those of another. */
    List<Made> arguments(Executable called, Map<Type, Kind> known, Place owner, String prefix) {
        List<String> names = run.program.parameterNames(called);
        List<Made> given = new ArrayList<>();
        for (var parameter : called.getParameters()) {
            String name = names.get(given.size());
            Made made = run.values.build(
                    Kind.of(parameter.getParameterizedType(), new HashMap<>(known)), owner.member(prefix + name, name));
            run.later.remember(name, made);
            // Among overloads, a bare null may mean any.
            given.add(
                    made.value == null
                            ? new Made(null, "(" + Kind.nameOf(parameter.getType(), run.script.imports) + ") null")
                            : made);
        }
        return given;
    }

    private Made set(Field field, Object owner, Kind kind, Place place) {
        Made made = run.values.build(
                Kind.of(field.getGenericType(), kind.variables()), place.member(field.getName(), field.getName()));
        try {
            field.set(owner, made.value);
        } catch (IllegalAccessException error) {
            throw new Made.Unconstructed(error.getMessage());
        }
        return made;
    }

    private Object call(Member member, Object owner, List<Made> given) {
        metEdited |= run.program.isEditedBeside(member);
        try {
            ((AccessibleObject) member).trySetAccessible();
            if (member instanceof Field) return ((Field) member).get(null);
            return Members.invoke(
                    member, owner, given.stream().map(each -> each.value).toArray());
        } catch (ReflectiveOperationException | IllegalArgumentException | LinkageError failure) {
            Throwable error = failure instanceof InvocationTargetException ? failure.getCause() : failure;
            if (Run.isStop(error)) throw (Error) error;
            String name =
                    member instanceof Constructor ? "new " + Show.nameOf(member.getDeclaringClass()) : member.getName();
            throw new Made.Unconstructed(name + listed(given) + " raises " + Show.of(error));
        }
    }

    private static boolean isSetter(Method method) {
        return method.getName().matches("set[A-Z].*")
                && method.getParameterCount() == 1
                && !Modifier.isStatic(method.getModifiers());
    }

    static String listed(List<Made> given) {
        return given.stream().map(each -> each.source).collect(Collectors.joining(", ", "(", ")"));
    }
}
