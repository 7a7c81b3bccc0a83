package inquest.running;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** A type with all its variables filled in. */
final class Kind {
    final Class<?> raw;
    /** An array has one, its element. */
    private final List<Kind> arguments;

    private Kind(Class<?> raw, List<Kind> arguments) {
        this.raw = raw;
        this.arguments = arguments;
    }

    static Kind of(Type type, Map<Type, Kind> known) {
        if (known.containsKey(type)) return known.get(type);
        if (type instanceof WildcardType) {
            Type[] lower = ((WildcardType) type).getLowerBounds();
            return of(lower.length > 0 ? lower[0] : ((WildcardType) type).getUpperBounds()[0], known);
        }
        if (type instanceof GenericArrayType) {
            Kind element = of(((GenericArrayType) type).getGenericComponentType(), known);
            return new Kind(Array.newInstance(element.raw, 0).getClass(), List.of(element));
        }
        Class<?> raw = Types.classOf(type);
        List<Kind> arguments = new ArrayList<>();
        if (raw.isArray()) arguments.add(of(raw.getComponentType(), known));
        if (type instanceof ParameterizedType) {
            for (Type each : ((ParameterizedType) type).getActualTypeArguments()) arguments.add(of(each, known));
        }
        return new Kind(raw, arguments);
    }

    /** The type of a class's own instances. */
    static Kind own(Class<?> type) {
        List<Kind> arguments = new ArrayList<>();
        for (Type each : type.getTypeParameters()) arguments.add(of(each, Map.of()));
        return new Kind(type, arguments);
    }

    Kind argument(int at) {
        return at < arguments.size() ? arguments.get(at) : own(Object.class);
    }

    /** A primitive's wrapper, and any other class itself. */
    Class<?> boxed() {
        return MethodType.methodType(raw).wrap().returnType();
    }

    /** What the type variables of this class and of those above it stand for. */
    Map<Type, Kind> variables() {
        Map<Type, Kind> known = new HashMap<>();
        Type[] own = raw.getTypeParameters();
        for (int at = 0; at < Math.min(own.length, arguments.size()); at++) known.put(own[at], arguments.get(at));
        List<Type> above = new ArrayList<>(List.of(raw.getGenericInterfaces()));
        if (raw.getGenericSuperclass() != null) above.add(raw.getGenericSuperclass());
        for (Type each : above) known.putAll(of(each, known).variables());
        return known;
    }

    /** As a test would write it, with `imports`. */
    String source(Set<String> imports) {
        if (raw.isArray()) return argument(0).source(imports) + "[]";
        String given = arguments.stream().map(each -> each.source(imports)).collect(Collectors.joining(", "));
        return nameOf(raw, imports) + (given.isEmpty() ? "" : "<" + given + ">");
    }

    static String nameOf(Class<?> type, Set<String> imports) {
        if (type.isArray()) return nameOf(type.getComponentType(), imports) + "[]";
        if (type.getEnclosingClass() != null)
            return nameOf(type.getEnclosingClass(), imports) + "." + type.getSimpleName();
        if (!type.isPrimitive() && !type.getPackageName().matches("java\\.lang|")) imports.add(type.getName());
        return type.getSimpleName();
    }
}
