package inquest.running;

import inquest.common.Json;
import inquest.hooks.Fields;
import inquest.hooks.Snapshots;
import inquest.hooks.Survey;
import java.lang.reflect.Array;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.BaseStream;

/**
 * What a test could assert once a run has made its call. See `facts` in engine/languages/observations.ts. It goes by
 * the types that are declared, so that each expression compiles.
 */
final class CallFacts {
    private static final int MOST_PARTS = 40;
    private static final int MOST_ITEMS = 30;
    private static final int DEEPEST = 3;

    private final Run run;
    private final Executable target;
    private final List<Object> facts = new ArrayList<>();
    private final Deque<Part> pending = new ArrayDeque<>();
    private int depth;

    private static final class Part {
        String expression;
        Object value;
        Type type;
        int depth;
    }

    CallFacts(Run run, Executable target) {
        this.run = run;
        this.target = target;
    }

    List<Object> ofError(Throwable error) {
        if (!Run.isStop(error) && error.getMessage() != null)
            survey("$thrown.getMessage()", error.getMessage(), String.class);
        return facts;
    }

    List<Object> of(Object result) {
        Type type = target instanceof Method ? ((Method) target).getGenericReturnType() : target.getDeclaringClass();
        List<String> names = new ArrayList<>(run.given.keySet());
        String same = names.stream()
                .filter(name -> run.given.get(name).value == result && Snapshots.plain(result) == null)
                .findFirst()
                .orElse(null);
        if (same != null) note("$result == $" + same, "true");
        else if (type != void.class) survey("$result", result, type);
        for (int at = 0; at < names.size(); at++) {
            Object value = run.given.get(names.get(at)).value;
            int place = run.receiver == null ? at : at - 1;
            Type declared = place < 0 ? run.receiverType : target.getParameters()[place].getParameterizedType();
            if (Snapshots.plain(value) == null && !(value instanceof BaseStream))
                survey("$" + names.get(at), value, declared);
        }
        return facts;
    }

    private void survey(String root, Object whole, Type type) {
        depth = 0;
        pending.clear();
        add(root, whole, type);
        for (int count = 0; count < MOST_PARTS && !pending.isEmpty(); count++) {
            Part part = pending.poll();
            if (part.value != null && StandIn.of(part.value) != null) continue;
            depth = part.depth + 1;
            try {
                String literal = literalOf(part.value, rawOf(part.type));
                if (literal != null) note(part.expression, literal);
                boolean hasParts = part.value != null && Snapshots.plain(part.value) == null;
                if (hasParts && depth <= DEEPEST) open(part.expression, part.value, part.type);
            } catch (RuntimeException | LinkageError unreadable) {
                // A test could not read it either.
            }
        }
    }

    private void open(String expression, Object value, Type type) {
        Class<?> raw = rawOf(type);
        if (raw.isArray()) {
            add(expression + ".length", Array.getLength(value), int.class);
            for (int at = 0; at < Math.min(MOST_ITEMS, Array.getLength(value)); at++)
                add(expression + "[" + at + "]", Array.get(value, at), raw.getComponentType());
        } else if (Collection.class.isAssignableFrom(raw)) {
            int size = ((Collection<?>) value).size();
            add(expression + ".size()", size, int.class);
            for (int at = 0; List.class.isAssignableFrom(raw) && at < Math.min(MOST_ITEMS, size); at++)
                add(expression + ".get(" + at + ")", ((List<?>) value).get(at), argumentOf(type, 0));
        } else if (Map.class.isAssignableFrom(raw)) {
            add(expression + ".size()", ((Map<?, ?>) value).size(), int.class);
            ((Map<?, ?>) value).forEach((key, each) -> {
                if (Survey.literalOf(key) != null)
                    add(expression + ".get(" + Survey.literalOf(key) + ")", each, argumentOf(type, 1));
            });
        } else if (raw == Optional.class) {
            add(expression + ".isPresent()", ((Optional<?>) value).isPresent(), boolean.class);
            ((Optional<?>) value).ifPresent(each -> add(expression + ".get()", each, argumentOf(type, 0)));
        } else if (value instanceof BaseStream) {
            return;
        } else if (Fields.isOfJdk(value.getClass()) || raw == Object.class) {
            ask(expression, value, methodOf(Object.class, "toString"));
        } else {
            openMembers(expression, value, raw);
        }
    }

    private void openMembers(String expression, Object value, Class<?> raw) {
        for (Field field : Fields.of(raw)) {
            if (Modifier.isPublic(field.getModifiers()))
                add(expression + "." + field.getName(), Fields.read(field, value), field.getGenericType());
        }
        Method[] methods = raw.getMethods();
        Arrays.sort(
                methods,
                Comparator.comparing((Method each) -> each.getName().equals("toString"))
                        .thenComparing(Method::getName));
        for (Method method : methods) {
            if (Fields.isReader(method) && !method.equals(target)) ask(expression, value, method);
        }
        if (raw.isInterface()) ask(expression, value, methodOf(Object.class, "toString"));
        String name = value.getClass().getSimpleName();
        if (value.getClass() != raw && !name.isEmpty() && !name.contains("$"))
            add(expression + ".getClass().getSimpleName()", name, String.class);
    }

    /** An answer that was invented, or that shows an address, is none that a test would get. */
    private void ask(String expression, Object owner, Method method) {
        int asked = run.chooser.made.size();
        try {
            if (!method.trySetAccessible()) return;
            Object answer = method.invoke(owner);
            boolean hasAddress = answer instanceof String && ((String) answer).matches("(?s).*@[0-9a-f]{4,8}\\b.*");
            if (run.chooser.made.size() == asked && !hasAddress)
                add(expression + "." + method.getName() + "()", answer, method.getGenericReturnType());
        } catch (InvocationTargetException | IllegalAccessException unanswered) {
            // Not every question fits every state.
        }
    }

    private void add(String expression, Object value, Type type) {
        Part part = new Part();
        part.expression = expression;
        part.value = value;
        part.type = type;
        part.depth = depth;
        pending.add(part);
    }

    private void note(String expression, String literal) {
        facts.add(Json.object("expression", expression, "literal", literal, "likeness", literal));
    }

    /** Null for a value that has none. */
    private static String literalOf(Object value, Class<?> raw) {
        if (value instanceof Boolean && raw != boolean.class && raw != Boolean.class)
            return (Boolean) value ? "Boolean.TRUE" : "Boolean.FALSE";
        if (value == null || Snapshots.plain(value) != null) return Survey.literalOf(value);
        List<Object> items = new ArrayList<>();
        if (raw.isArray() && (raw.getComponentType().isPrimitive() || raw == String[].class)) {
            for (int at = 0; at < Array.getLength(value); at++) items.add(Array.get(value, at));
        } else if (Fields.isOfJdk(value.getClass()) && (value instanceof List || value instanceof Set)) {
            items.addAll((Collection<?>) value);
        } else {
            return null;
        }
        List<String> literals = new ArrayList<>();
        for (Object each : items) literals.add(each == null || items.size() > MOST_ITEMS ? null : Survey.literalOf(each));
        if (literals.contains(null)) return null;
        if (value instanceof Set) literals.sort(null);
        String listed = String.join(", ", literals);
        if (raw.isArray()) return "new " + raw.getSimpleName() + " {" + listed + "}";
        String list = "java.util.Arrays.asList(" + listed + ")";
        return value instanceof Set ? "new java.util.HashSet<>(" + list + ")" : list;
    }

    private static Method methodOf(Class<?> owner, String name) {
        return Arrays.stream(owner.getMethods())
                .filter(each -> each.getName().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static Class<?> rawOf(Type type) {
        if (type instanceof ParameterizedType) return (Class<?>) ((ParameterizedType) type).getRawType();
        return type instanceof Class ? (Class<?>) type : Object.class;
    }

    private static Type argumentOf(Type type, int at) {
        boolean isKnown = type instanceof ParameterizedType && Fields.isOfJdk(rawOf(type));
        return isKnown ? ((ParameterizedType) type).getActualTypeArguments()[at] : Object.class;
    }
}
