package inquest.hooks;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Makes one small change to a test's value, in a way that a caller could. See engine/languages/recording.ts. */
final class Variation {
    /** Puts back what was changed in place, since a fixture may serve later tests. */
    final List<Runnable> undoing = new ArrayList<>();

    private final List<String> path;
    private final Map<String, Object> change;

    Variation(List<String> path, Map<String, Object> change) {
        this.path = path;
        this.change = change;
    }

    /** The value itself, changed, or else a changed copy. It throws if no caller could make the change. */
    Object apply(Object value, int depth) throws ReflectiveOperationException {
        if (depth == path.size()) return changed(value);
        String label = path.get(depth);
        boolean drops = depth == path.size() - 1 && change.get("kind").equals("drop");
        if (value instanceof Optional)
            return drops ? Optional.empty() : Optional.of(apply(((Optional<?>) value).get(), depth + 1));
        if (value instanceof Map) {
            Map<Object, Object> copy = new LinkedHashMap<>((Map<?, ?>) value);
            for (Map.Entry<Object, Object> entry : copy.entrySet()) {
                if (label.equals(Snapshots.plain(entry.getKey()))) entry.setValue(apply(entry.getValue(), depth + 1));
            }
            return copy;
        }
        if (!(value instanceof List) && !value.getClass().isArray()) return withField(value, label, depth);
        List<Object> items = new ArrayList<>();
        if (value instanceof List) items.addAll((List<?>) value);
        else for (int at = 0; at < Array.getLength(value); at++) items.add(Array.get(value, at));
        int place = Integer.parseInt(label);
        if (drops) items.remove(place);
        else items.set(place, apply(items.get(place), depth + 1));
        return like(value, items);
    }

    private static Object like(Object model, List<Object> items) {
        if (!model.getClass().isArray()) return model instanceof Set ? new LinkedHashSet<>(items) : items;
        Object array = Array.newInstance(model.getClass().getComponentType(), items.size());
        for (int at = 0; at < items.size(); at++) Array.set(array, at, items.get(at));
        return array;
    }

    private Object changed(Object value) {
        if (change.get("kind").equals("empty")) {
            if (value instanceof Optional) return Optional.empty();
            return value instanceof Map ? new LinkedHashMap<>() : like(value, new ArrayList<>());
        }
        if (change.get("kind").equals("next")) {
            Object[] members = ((Enum<?>) value).getDeclaringClass().getEnumConstants();
            return members[(((Enum<?>) value).ordinal() + ((Number) change.get("steps")).intValue()) % members.length];
        }
        Object wanted = change.get("value");
        if (value instanceof Character) return ((String) wanted).charAt(0);
        if (!(wanted instanceof Number)) return value.getClass().cast(wanted);
        BigDecimal number = BigDecimal.valueOf((Double) wanted).stripTrailingZeros();
        if (value instanceof BigDecimal) return number.setScale(Math.max(number.scale(), ((BigDecimal) value).scale()));
        if (value instanceof BigInteger) return number.toBigIntegerExact();
        if (value instanceof Integer) return number.intValueExact();
        if (value instanceof Long) return number.longValueExact();
        if (value instanceof Short) return number.shortValueExact();
        if (value instanceof Byte) return number.byteValueExact();
        if (value instanceof Float) return number.floatValue();
        return value.getClass().cast(wanted);
    }

    /** Through the field itself, its setter or a constructor that takes every field, so the class's checks still hold. */
    private Object withField(Object owner, String label, int depth) throws ReflectiveOperationException {
        List<Field> fields = Fields.of(owner.getClass());
        Field field = fields.stream()
                .filter(each -> each.getName().equals(label))
                .findFirst()
                .orElseThrow();
        Object before = field.get(owner);
        Object after = apply(before, depth + 1);
        if (after == before) return owner;
        if ((field.getModifiers() & (Modifier.FINAL | Modifier.PRIVATE)) == 0) field.set(owner, after);
        else if (!callSetter(owner, label, after)) {
            Constructor<?> maker = owner.getClass()
                    .getDeclaredConstructor(fields.stream().map(Field::getType).toArray(Class[]::new));
            maker.setAccessible(true);
            return maker.newInstance(fields.stream()
                    .map(each -> each == field ? after : Fields.read(each, owner))
                    .toArray());
        }
        undoing.add(() -> {
            try {
                field.set(owner, before);
            } catch (IllegalAccessException error) {
                throw new IllegalStateException(error);
            }
        });
        return owner;
    }

    private static boolean callSetter(Object owner, String property, Object value) throws ReflectiveOperationException {
        for (Method method : owner.getClass().getMethods()) {
            if (!method.getName().equalsIgnoreCase("set" + property) || method.getParameterCount() != 1) continue;
            method.trySetAccessible();
            method.invoke(owner, value);
            return true;
        }
        return false;
    }
}
