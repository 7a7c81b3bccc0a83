package inquest.hooks;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * A value as short text. The project's own objects are shown by their fields: their `toString` could hang, change
 * them or count as a call of a mock, and would then change the test.
 */
public final class Show {
    private static final int LONGEST = 200;
    private static final int MOST_SORTED = 50;
    private static final int MOST_ITEMS = 12;
    private static final int MOST_CALLS = 5;
    private static final int DEEPEST = 3;
    private static final ThreadLocal<Boolean> showing = new ThreadLocal<>();

    private final StringBuilder out = new StringBuilder();

    public static String of(Object value) {
        Show show = new Show();
        showing.set(true);
        try {
            show.add(value, 0);
        } catch (RuntimeException | ReflectiveOperationException | Error unreadable) {
            return "<" + nameOf(value.getClass()) + ">";
        } finally {
            showing.remove();
        }
        return shorten(show.out.toString(), LONGEST);
    }

    static boolean isShowing() {
        return showing.get() != null;
    }

    public static String shorten(String text, int length) {
        return text.length() <= length ? text : text.substring(0, length - 1) + "…";
    }

    public static String nameOf(Class<?> type) {
        String name = type.getName().replaceFirst("\\$\\$Lambda.*", " lambda");
        return name.substring(name.lastIndexOf('.') + 1).replaceFirst("^.*\\$(?=[A-Za-z])", "");
    }

    private void add(Object value, int depth) throws ReflectiveOperationException {
        Class<?> type = value == null ? Object.class : value.getClass();
        boolean fromJdk = type.getModule().isNamed() && type.getModule().getName().startsWith("java.");
        if (value == null || value instanceof Boolean) out.append(value);
        else if (value instanceof Character) quote('\'', value.toString());
        else if (value instanceof Enum) out.append(((Enum<?>) value).name());
        else if (value instanceof CharSequence && fromJdk) quote('"', (CharSequence) value);
        else if (value instanceof Throwable) addError((Throwable) value);
        else if (value instanceof Class) out.append(((Class<?>) value).getSimpleName()).append(".class");
        else if (depth > DEEPEST || out.length() > LONGEST) out.append('…');
        else if (type.isArray()) addArray(value, depth);
        else if (!fromJdk && Mocks.isMock(value)) addCalls(value, depth);
        else if (!fromJdk) addFields(value, depth);
        else if (value instanceof Collection) addItems("[]", inFixedOrder(value, depth), depth);
        else if (value instanceof Map) addItems("{}", inFixedOrder(value, depth), depth);
        else if (value instanceof Map.Entry) addEntry((Map.Entry<?, ?>) value, depth);
        else if (value instanceof Optional) addOptional((Optional<?>) value, depth);
        else if (type.getMethod("toString").getDeclaringClass() == Object.class) {
            out.append('<').append(nameOf(type)).append('>');
        } else out.append(value);
    }

    private void addError(Throwable error) {
        out.append(nameOf(error.getClass()));
        if (error.getMessage() != null) out.append(": ").append(shorten(error.getMessage(), LONGEST));
    }

    private void addOptional(Optional<?> value, int depth) throws ReflectiveOperationException {
        out.append(value.isPresent() ? "Optional" : "Optional.empty");
        if (value.isPresent()) addArray(new Object[] {value.get()}, depth);
    }

    private void addEntry(Map.Entry<?, ?> entry, int depth) throws ReflectiveOperationException {
        add(entry.getKey(), depth);
        out.append('=');
        add(entry.getValue(), depth);
    }

    private void addArray(Object array, int depth) throws ReflectiveOperationException {
        Object[] first = new Object[Math.min(Array.getLength(array), MOST_ITEMS + 1)];
        for (int i = 0; i < first.length; i++) first[i] = Array.get(array, i);
        addItems("[]", Arrays.asList(first), depth);
    }

    /** `Set.of` and `Map.of` take another order in every JVM, which would show in the report. */
    private static Iterable<?> inFixedOrder(Object owner, int depth) throws ReflectiveOperationException {
        Collection<?> items = owner instanceof Map ? ((Map<?, ?>) owner).entrySet() : (Collection<?>) owner;
        boolean isShuffled = items instanceof Set && owner.getClass().getName().startsWith("java.util.ImmutableColl");
        if (!isShuffled || items.size() > MOST_SORTED) return items;
        Map<String, Object> sorted = new TreeMap<>();
        for (Object item : items) {
            Show text = new Show();
            text.add(item, depth + 1);
            sorted.put(text.out + " " + sorted.size(), item);
        }
        return sorted.values();
    }

    private void addItems(String brackets, Iterable<?> items, int depth) throws ReflectiveOperationException {
        out.append(brackets.charAt(0));
        int count = 0;
        for (Object item : items) {
            if (count > 0) out.append(", ");
            if (count++ == MOST_ITEMS) {
                out.append('…');
                break;
            }
            add(item, depth + 1);
        }
        out.append(brackets.charAt(1));
    }

    /** A mock is its latest calls. */
    private void addCalls(Object mock, int depth) throws ReflectiveOperationException {
        List<Object> calls = new ArrayList<>(Mocks.callsOf(List.of(mock)).values());
        out.append(calls.isEmpty() ? "Mock(never called" : "Mock(calls: ");
        int first = Math.max(0, calls.size() - MOST_CALLS);
        if (first > 0) out.append("… ").append(first).append(" more");
        for (int i = first; i < calls.size(); i++) {
            out.append(i > 0 ? ", " : "").append(Mocks.methodOf(calls.get(i)).getName());
            addItems("()", Arrays.asList(Mocks.argumentsOf(calls.get(i))), depth);
        }
        out.append(')');
    }

    private void addFields(Object value, int depth) throws ReflectiveOperationException {
        out.append(nameOf(value.getClass())).append('(');
        String separator = "";
        for (Class<?> type = value.getClass(); !type.getModule().isNamed(); type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (Modifier.isStatic(field.getModifiers()) || field.isSynthetic() || !field.trySetAccessible()) {
                    continue;
                }
                out.append(separator).append(field.getName()).append('=');
                add(field.get(value), depth + 1);
                separator = ", ";
            }
        }
        out.append(')');
    }

    private void quote(char mark, CharSequence text) {
        out.append(mark);
        for (int i = 0; i < Math.min(text.length(), LONGEST); i++) {
            char c = text.charAt(i);
            int known = "\n\r\t\\".indexOf(c);
            if (known >= 0 || c == mark) out.append('\\').append(known >= 0 ? "nrt\\".charAt(known) : c);
            else if (c < ' ') out.append(String.format("\\u%04x", (int) c));
            else out.append(c);
        }
        out.append(mark);
    }
}
