package inquest.hooks;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.BaseStream;

/** All that a test could assert once it has made its call. See `surveySchema` in engine/languages/test-writer.ts. */
public final class Survey {
    private static final int MOST_FACTS = 300;
    private static final int MOST_ITEMS = 12;
    private static final int DEEPEST = 4;

    private final List<String> facts = new ArrayList<>();
    private String error = "null";

    /** `$result` and `$printed` stand for what the call gave and printed. */
    public Survey(Callable<Object> call) {
        PrintStream original = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true));
        try {
            Object result = call.call();
            if (result != Survey.class) add("$result", result, 0);
        } catch (Throwable thrown) {
            error = "{\"type\":" + json(thrown.getClass().getCanonicalName()) + "}";
            add("$thrown.getMessage()", thrown.getMessage(), 0);
        } finally {
            System.setOut(original);
        }
        add("$printed", printed.toString(), 0);
    }

    public Survey see(String expression, Callable<Object> value) {
        try {
            add(expression, value.call(), 0);
        } catch (Exception thrown) {
            fact(expression, "raises " + thrown.getClass().getCanonicalName());
        }
        return this;
    }

    /** The engine reads the message. */
    public void report(String mark) {
        throw new AssertionError(mark + "{\"error\":" + error + ",\"facts\":[" + String.join(",", facts) + "]}");
    }

    private void add(String expression, Object value, int depth) {
        String literal = literalOf(value);
        if (literal != null) fact(expression, literal);
        if (literal != null || depth > DEEPEST || facts.size() > MOST_FACTS) return;
        Class<?> type = value.getClass();
        // What a test has gathered is known to the compiler only as an object.
        String own = expression.matches("calls\\.get\\(\\d+\\)\\.get\\(\\d+\\)")
                ? "((" + visibleName(value) + ") " + expression + ")"
                : expression;
        if (type.isArray()) {
            add(own + ".length", Array.getLength(value), depth);
            for (int at = 0; at < Math.min(MOST_ITEMS, Array.getLength(value)); at++)
                add(own + "[" + at + "]", Array.get(value, at), depth + 1);
        } else if (value instanceof List) {
            List<?> items = (List<?>) value;
            add(own + ".size()", items.size(), depth);
            for (int at = 0; at < Math.min(MOST_ITEMS, items.size()); at++)
                add(own + ".get(" + at + ")", items.get(at), depth + 1);
        } else if (value instanceof Map) {
            add(own + ".size()", ((Map<?, ?>) value).size(), depth);
            ((Map<?, ?>) value).forEach((key, each) -> {
                if (literalOf(key) != null) add(own + ".get(" + literalOf(key) + ")", each, depth + 1);
            });
            add(own + ".keySet().toString()", ((Map<?, ?>) value).keySet().toString(), depth);
        } else if (value instanceof Optional) {
            add(own + ".isPresent()", ((Optional<?>) value).isPresent(), depth);
            ((Optional<?>) value).ifPresent(each -> add(own + ".get()", each, depth + 1));
        } else if (value instanceof BaseStream) {
            List<Object> items = new ArrayList<>();
            for (var each = ((BaseStream<?, ?>) value).iterator(); each.hasNext() && items.size() < MOST_FACTS; )
                items.add(each.next());
            add(own + ".toArray()", items.toArray(), depth);
        } else if (Fields.isOfJdk(type)) {
            if (!value.toString().contains("@")) add(own + ".toString()", value.toString(), depth);
        } else {
            addMembers(own, value, depth);
        }
    }

    private void addMembers(String expression, Object value, int depth) {
        for (Field field : Fields.of(value.getClass())) {
            if (!Modifier.isPrivate(field.getModifiers()))
                add(expression + "." + field.getName(), Fields.read(field, value), depth + 1);
        }
        Method[] methods = value.getClass().getDeclaredMethods();
        Arrays.sort(
                methods,
                Comparator.comparing((Method each) -> each.getName().equals("toString"))
                        .thenComparing(Method::getName));
        for (Method method : methods) {
            if (!Fields.isReader(method) || !method.trySetAccessible()) continue;
            try {
                add(expression + "." + method.getName() + "()", method.invoke(value), depth + 1);
            } catch (ReflectiveOperationException thrown) {
                fact(
                        expression + "." + method.getName() + "()",
                        "raises " + thrown.getCause().getClass().getCanonicalName());
            }
        }
    }

    private static String visibleName(Object value) {
        if (value instanceof List || value instanceof Map)
            return value instanceof List ? "java.util.List<?>" : "java.util.Map<?, ?>";
        return value instanceof Collection ? "Object" : value.getClass().getCanonicalName();
    }

    /** Null for a value that has no literal. */
    public static String literalOf(Object value) {
        if (value instanceof Enum)
            return ((Enum<?>) value).getDeclaringClass().getCanonicalName() + "." + ((Enum<?>) value).name();
        if (value instanceof BigDecimal || value instanceof BigInteger)
            return "new " + value.getClass().getName() + "(\"" + value + "\")";
        if (value instanceof Double || value instanceof Float) {
            double number = ((Number) value).doubleValue();
            if (Double.isFinite(number)) return value + (value instanceof Float ? "f" : "");
            return value.getClass().getSimpleName()
                    + (number > 0 ? ".POSITIVE_INFINITY" : number < 0 ? ".NEGATIVE_INFINITY" : ".NaN");
        }
        if (value instanceof Long) return value + "L";
        if (value instanceof Short || value instanceof Byte)
            return (value instanceof Short ? "(short) " : "(byte) ") + value;
        if (value instanceof String) return Snapshots.quoted((String) value, '"');
        return value instanceof Number && !(value instanceof Integer) ? null : Snapshots.plain(value);
    }

    private void fact(String expression, String literal) {
        facts.add("{\"expression\":" + json(expression) + ",\"literal\":" + json(literal) + ",\"likeness\":"
                + json(literal) + "}");
    }

    private static String json(String text) {
        return Snapshots.quoted(String.valueOf(text), '"');
    }
}
