package inquest.contracts;

import inquest.common.Json;
import java.lang.reflect.Array;
import java.lang.reflect.Executable;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Parameter;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Java's types as the engine's input types, and as source. A type variable is always given the same class. */
public final class Types {
    static final Map<Class<?>, Class<?>> PRIMITIVES = Map.of(
            Boolean.class, boolean.class, Character.class, char.class, Byte.class, byte.class,
            Short.class, short.class, Integer.class, int.class, Long.class, long.class,
            Float.class, float.class, Double.class, double.class);
    public static final List<Class<?>> CONTAINERS = List.of(
            ArrayList.class, HashSet.class, LinkedHashSet.class, TreeSet.class, LinkedList.class, Vector.class,
            ArrayDeque.class,
            HashMap.class, LinkedHashMap.class, TreeMap.class);

    static Map<String, Object> inputType(Type type) {
        Class<?> raw = classOf(type);
        Class<?> plain = raw == Number.class ? int.class : PRIMITIVES.getOrDefault(raw, raw);
        if (plain == boolean.class) return Json.object("kind", "boolean");
        if (plain == char.class) return Json.object("kind", "character");
        if (plain.isPrimitive()) {
            boolean isReal = plain == double.class || plain == float.class;
            return Json.object("kind", isReal ? "real" : "integer", "form", plain.getName());
        }
        if (raw == Object.class) return Json.object("kind", "any");
        if (raw.isAssignableFrom(String.class)) return Json.object("kind", "text");
        if (raw.isArray()) {
            boolean isGeneric = type instanceof GenericArrayType;
            Type element = isGeneric ? ((GenericArrayType) type).getGenericComponentType() : raw.getComponentType();
            return Json.object("kind", "sequence", "form", source(raw), "element", inputType(element));
        }
        if (raw == Class.class) {
            boolean isRaw = !(type instanceof ParameterizedType);
            Class<?> meant = isRaw ? Object.class : classOf(((ParameterizedType) type).getActualTypeArguments()[0]);
            boolean isOpen = meant == Object.class && !declaration(type).endsWith("<java.lang.Object>");
            return Json.object("kind", "made", "name", Values.CLASS + (isOpen ? String.class : meant).getTypeName());
        }
        if (raw == Iterator.class) return Json.object("kind", "sequence", "form", "iterator", "element", part(type, 0));
        for (Class<?> container : CONTAINERS) {
            if (!raw.isAssignableFrom(container) || raw == Cloneable.class) continue;
            String form = container.getName();
            if (Map.class.isAssignableFrom(container)) {
                return Json.object("kind", "mapping", "form", form, "key", part(type, 0), "value", part(type, 1));
            }
            boolean unique = Set.class.isAssignableFrom(container);
            return Json.object("kind", "sequence", "form", form, "element", part(type, 0), "unique", unique);
        }
        return Json.object("kind", "made", "name", raw.getName());
    }

    static List<Map<String, Object>> places(Executable executable) {
        List<Map<String, Object>> places = new ArrayList<>();
        for (Parameter parameter : executable.getParameters()) {
            Type type = parameter.getParameterizedType();
            places.add(Json.object(
                    "name", parameter.getName(), "type", inputType(type),
                    "nullable", !parameter.getType().isPrimitive(), "declaration", declaration(type)));
        }
        return places;
    }

    public static Class<?> classOf(Type type) {
        if (type instanceof Class) return (Class<?>) type;
        if (type instanceof ParameterizedType) return classOf(((ParameterizedType) type).getRawType());
        if (type instanceof WildcardType) return classOf(boundOf((WildcardType) type));
        if (type instanceof GenericArrayType) {
            return Array.newInstance(classOf(((GenericArrayType) type).getGenericComponentType()), 0).getClass();
        }
        Type[] bounds = ((TypeVariable<?>) type).getBounds();
        for (Class<?> usual : List.of(String.class, Integer.class, TimeUnit.class)) {
            if (Arrays.stream(bounds).allMatch(bound -> classOf(bound).isAssignableFrom(usual))) return usual;
        }
        return classOf(bounds[0]);
    }

    /** The type of a variable that can be passed for a parameter. */
    static String declaration(Type type) {
        if (!(type instanceof ParameterizedType)) return source(type);
        Type[] arguments = ((ParameterizedType) type).getActualTypeArguments();
        return applied(classOf(type), Arrays.stream(arguments).map(Types::narrowed).toArray(Type[]::new));
    }

    /** The type of a class's own instances. */
    static String ownType(Class<?> type) {
        return applied(type, type.getTypeParameters());
    }

    static String source(Type type) {
        if (type instanceof ParameterizedType) {
            return applied(classOf(type), ((ParameterizedType) type).getActualTypeArguments());
        }
        if (type instanceof GenericArrayType) return source(((GenericArrayType) type).getGenericComponentType()) + "[]";
        if (!(type instanceof WildcardType)) return String.valueOf(classOf(type).getCanonicalName());
        Type bound = boundOf((WildcardType) type);
        if (bound == Object.class) return "?";
        return (((WildcardType) type).getLowerBounds().length > 0 ? "? super " : "? extends ") + source(bound);
    }

    private static String applied(Class<?> raw, Type[] arguments) {
        if (arguments.length == 0) return source(raw);
        return Arrays.stream(arguments).map(Types::source).collect(Collectors.joining(", ", source(raw) + "<", ">"));
    }

    private static Type narrowed(Type type) {
        Type bound = type instanceof WildcardType ? boundOf((WildcardType) type) : type;
        return bound == Object.class ? type : bound;
    }

    private static Type boundOf(WildcardType type) {
        return type.getLowerBounds().length > 0 ? type.getLowerBounds()[0] : type.getUpperBounds()[0];
    }

    private static Map<String, Object> part(Type type, int at) {
        if (!(type instanceof ParameterizedType)) return inputType(Object.class);
        return inputType(narrowed(((ParameterizedType) type).getActualTypeArguments()[at]));
    }
}
