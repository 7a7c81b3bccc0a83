package inquest.hooks;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;

/** Values by their structure, as engine/languages/observations.ts reads them. It runs none of the project's code. */
public class Snapshots {
    public static final String UNSEEN = "(unseen)";
    private static final int DEEPEST = 8;
    private static final int MOST_ITEMS = 60;
    private static final int MOST_PARTS = 5000;
    private static final int LONGEST_TEXT = 4000;

    /** It met a collection that keeps no order. */
    public boolean metUnordered;

    private final List<Object> holders = new ArrayList<>();
    private int parts;

    public final Object of(Object value) {
        if (holders.isEmpty()) parts = 0;
        String plain = plain(value);
        if (plain != null) return plain;
        for (int up = 1; up <= holders.size(); up++) {
            if (holders.get(holders.size() - up) == value) return "<cycle " + up + " up>";
        }
        if (holders.size() >= DEEPEST || parts++ > MOST_PARTS) return UNSEEN;
        holders.add(value);
        try {
            return whole(value);
        } catch (RuntimeException | ReflectiveOperationException | LinkageError unreadable) {
            return UNSEEN;
        } finally {
            holders.remove(holders.size() - 1);
        }
    }

    /** Null for a value that has parts. */
    public static String plain(Object value) {
        if (value == null || value instanceof Boolean) return String.valueOf(value);
        if (value instanceof Character) return quoted(value.toString(), '\'');
        if (value instanceof Enum)
            return ((Enum<?>) value).getDeclaringClass().getSimpleName() + "." + ((Enum<?>) value).name();
        if (!Fields.isOfJdk(value.getClass())) return null;
        if (value instanceof BigDecimal) return "BigDecimal(\"" + value + "\")";
        if (value instanceof Number)
            return value.toString().replaceFirst("E(?=\\d)", "e+").replace("E-", "e-");
        if (!(value instanceof String)) return null;
        String text = (String) value;
        if (text.length() <= LONGEST_TEXT) return quoted(text, '"');
        return quoted(text.substring(0, LONGEST_TEXT), '"') + "…" + Integer.toHexString(text.hashCode());
    }

    /** As Java source. */
    public static String quoted(String text, char mark) {
        StringBuilder out = new StringBuilder().append(mark);
        for (char letter : text.toCharArray()) {
            int known = "\n\r\t\\".indexOf(letter);
            if (known >= 0 || letter == mark) out.append('\\').append(known >= 0 ? "nrt\\".charAt(known) : letter);
            else if (letter < ' ' || Character.isSurrogate(letter)) out.append(String.format("\\u%04x", (int) letter));
            else out.append(letter);
        }
        return out.append(mark).toString();
    }

    protected Object whole(Object value) throws ReflectiveOperationException {
        Class<?> type = value.getClass();
        String name = Show.nameOf(type);
        if (Mocks.isMock(value)) return "<mock>";
        if (type.isArray()) {
            List<Object> items = new ArrayList<>();
            for (int at = 0; at < Math.min(Array.getLength(value), MOST_PARTS); at++) items.add(Array.get(value, at));
            return sequence("[]", items, Array.getLength(value));
        }
        if (value instanceof Throwable) return Show.of(value);
        if (value instanceof Class) return ((Class<?>) value).getSimpleName() + ".class";
        if (name.endsWith(" lambda")) return "<function>";
        if (!Fields.isOfJdk(type)) return tree(name, null, members(value));
        if (value instanceof Set || value instanceof Map) return keyed(value);
        if (value instanceof Collection) return sequence("list", (Collection<?>) value, ((Collection<?>) value).size());
        if (value instanceof Optional) return holding("Optional", ((Optional<?>) value).orElse(null));
        if (value instanceof AtomicReference) return holding(name, ((AtomicReference<?>) value).get());
        if (value instanceof CompletableFuture) {
            return holding(
                    "Future",
                    ((CompletableFuture<?>) value)
                            .handle((got, error) -> error == null ? got : error)
                            .getNow(null));
        }
        if (value instanceof Map.Entry) {
            Map.Entry<?, ?> entry = (Map.Entry<?, ?>) value;
            return tree("Entry", "mapping", List.of(List.of(labelOf(of(entry.getKey())), of(entry.getValue()))));
        }
        if (type.getMethod("toString").getDeclaringClass() == Object.class) return "<" + name + ">";
        String text = value.toString();
        return text.matches("(?s).*@[0-9a-f]{4,8}\\b.*") ? "<" + name + ">" : name + "(" + quoted(text, '"') + ")";
    }

    /** A field that callers cannot read has a label that starts with `_`. */
    protected List<List<Object>> members(Object value) {
        List<List<Object>> entries = new ArrayList<>();
        for (Field field : Fields.of(value.getClass())) {
            if (Modifier.isTransient(field.getModifiers())) continue;
            entries.add(List.of((Fields.isVisible(field) ? "" : "_") + field.getName(), of(Fields.read(field, value))));
        }
        return entries;
    }

    protected final Object sequence(String type, Collection<?> items, int size) {
        List<List<Object>> entries = new ArrayList<>();
        int count = 0;
        int digest = 0;
        for (Object item : items) {
            if (count < MOST_ITEMS) entries.add(List.of(String.valueOf(count), of(item)));
            else digest = 31 * digest + of(item).hashCode();
            if (++count >= MOST_PARTS) break;
        }
        if (size > MOST_ITEMS)
            entries.add(List.of("(rest)", size - MOST_ITEMS + " more, …" + Integer.toHexString(digest)));
        return tree(type, "sequence", entries);
    }

    private Object holding(String type, Object content) {
        return sequence(type, content == null ? List.of() : List.of(content), 0);
    }

    private Object keyed(Object owner) {
        boolean isMap = owner instanceof Map;
        List<List<Object>> entries = new ArrayList<>();
        for (Object each : isMap ? ((Map<?, ?>) owner).entrySet() : (Set<?>) owner) {
            Object key = of(isMap ? ((Map.Entry<?, ?>) each).getKey() : each);
            entries.add(List.of(labelOf(key), isMap ? of(((Map.Entry<?, ?>) each).getValue()) : key));
            if (entries.size() >= MOST_PARTS) break;
        }
        if (!owner.getClass().getName().matches(".*(Linked|Tree|Sorted|Navigable|SkipList|Enum).*")) {
            metUnordered = true;
            entries.sort(Comparator.comparing(entry -> (String) entry.get(0)));
        }
        return isMap ? tree("dict", "mapping", entries) : tree("Set", "set", entries);
    }

    /** A snapshot on one line. */
    @SuppressWarnings("unchecked")
    public static String labelOf(Object snapshot) {
        if (snapshot instanceof String) return (String) snapshot;
        Map<String, Object> tree = (Map<String, Object>) snapshot;
        List<String> parts = new ArrayList<>();
        for (List<Object> entry : (List<List<Object>>) tree.get("entries")) {
            parts.add(("mapping".equals(tree.get("shape")) ? entry.get(0) + ": " : "") + labelOf(entry.get(1)));
        }
        return tree.get("type") + "(" + String.join(", ", parts) + ")";
    }

    /** An object has no shape. */
    public static Map<String, Object> tree(String type, String shape, List<List<Object>> entries) {
        Map<String, Object> tree = new LinkedHashMap<>(Map.of("type", type, "entries", entries));
        if (shape != null) tree.put("shape", shape);
        return tree;
    }
}
