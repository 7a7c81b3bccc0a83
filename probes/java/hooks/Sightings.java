package inquest.hooks;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Looks at values one level at a time, and tells of each object when it is new or has changed. */
final class Sightings {
    private static final int MOST_PARTS = 30;
    private static final int MOST_OBJECTS_A_LOOK = 25;

    private final List<Object> events;
    private final Map<Object, Integer> numbers = new IdentityHashMap<>();
    private final Map<Integer, Map<String, Object>> latest = new HashMap<>();
    private final Map<Integer, Integer> ticks = new HashMap<>();
    private final List<Object> waiting = new ArrayList<>();

    Sightings(List<Object> events) {
        this.events = events;
    }

    /** A plain value's text, or an object's number. The object is looked at in the next `look`. */
    Object note(Object value) {
        if (isPlain(value)) return Show.of(value);
        numbers.putIfAbsent(value, numbers.size());
        boolean isWaiting = false;
        for (Object each : waiting) isWaiting |= each == value;
        if (!isWaiting && waiting.size() < MOST_OBJECTS_A_LOOK) waiting.add(value);
        return numbers.get(value);
    }

    /** A look that `isLate` adds only new objects, to a tick that has been told of. */
    void look(int tick, boolean isLate) {
        for (int i = 0; i < waiting.size(); i++) {
            int number = numbers.get(waiting.get(i));
            if (isLate && latest.containsKey(number)) continue;
            Map<String, Object> description;
            try {
                description = describe(waiting.get(i));
            } catch (RuntimeException changedMeanwhile) {
                continue;
            }
            Integer since = ticks.put(number, tick);
            if (description.equals(latest.put(number, description))) continue;
            Map<String, Object> event = new LinkedHashMap<>(description);
            event.put("is", "object");
            event.put("id", number);
            if (since != null) event.put("since", since);
            if (isLate) event.put("isLate", true);
            events.add(event);
        }
        waiting.clear();
    }

    private static boolean isPlain(Object value) {
        if (value == null || value instanceof Enum || value instanceof Class) return true;
        String home = value.getClass().getPackageName();
        boolean isBoxed = value instanceof Number || value instanceof Boolean || value instanceof Character;
        return value instanceof String || (isBoxed && home.equals("java.lang"))
                || home.equals("java.math") || home.equals("java.time");
    }

    private Map<String, Object> describe(Object value) {
        Class<?> type = value.getClass();
        List<Object> parts = new ArrayList<>();
        Map<String, Object> description = new LinkedHashMap<>(Map.of("type", "", "shape", "list", "parts", parts));
        boolean isOfJdk = Fields.isOfJdk(type);
        if (type.isArray()) {
            for (int i = 0; i < Math.min(Array.getLength(value), MOST_PARTS); i++) add(parts, i, Array.get(value, i));
            description.put("size", Array.getLength(value));
        } else if (isOfJdk && value instanceof Collection && !(value instanceof Set)) {
            for (Object item : (Collection<?>) value) if (!add(parts, parts.size(), item)) break;
            description.put("size", ((Collection<?>) value).size());
        } else if (isOfJdk && value instanceof Map && !type.getName().startsWith("java.util.ImmutableColl")) {
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                Object key = entry.getKey();
                if (!add(parts, key instanceof String ? key : Show.of(key), entry.getValue())) break;
            }
            description.put("shape", "map");
        } else if (isOfJdk || value instanceof Throwable || type.isSynthetic() || Mocks.isMock(value)) {
            if (value instanceof Optional && ((Optional<?>) value).isPresent()) add(parts, 0, ((Optional<?>) value).get());
            description.putAll(Map.of("type", Show.nameOf(type), "shape", "opaque", "text", Show.of(value)));
        } else {
            for (Field field : Fields.of(type)) add(parts, field.getName(), Fields.read(field, value));
            description.putAll(Map.of("type", Show.nameOf(type), "shape", "fields"));
        }
        return description;
    }

    private boolean add(List<Object> parts, Object key, Object part) {
        return parts.size() < MOST_PARTS && parts.add(List.of(String.valueOf(key), note(part)));
    }
}
