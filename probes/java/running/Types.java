package inquest.running;

import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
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
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.concurrent.TimeUnit;

/** The classes that stand for Java's types. A type variable is always given the same class. */
final class Types {
    static final Map<Class<?>, Class<?>> PRIMITIVES = Map.of(
            Boolean.class,
            boolean.class,
            Character.class,
            char.class,
            Byte.class,
            byte.class,
            Short.class,
            short.class,
            Integer.class,
            int.class,
            Long.class,
            long.class,
            Float.class,
            float.class,
            Double.class,
            double.class);
    static final List<Class<?>> CONTAINERS = List.of(
            ArrayList.class,
            HashSet.class,
            LinkedHashSet.class,
            TreeSet.class,
            LinkedList.class,
            Vector.class,
            ArrayDeque.class,
            HashMap.class,
            LinkedHashMap.class,
            TreeMap.class);

    /** A number, a text or a container, which needs no maker. */
    static boolean isPlain(Class<?> type) {
        return PRIMITIVES.containsKey(type)
                || type == Number.class
                || type == Iterator.class
                || type.isArray()
                || type.isAssignableFrom(String.class)
                || (type != Cloneable.class && CONTAINERS.stream().anyMatch(type::isAssignableFrom));
    }

    static Class<?> classOf(Type type) {
        if (type instanceof Class) return (Class<?>) type;
        if (type instanceof ParameterizedType) return classOf(((ParameterizedType) type).getRawType());
        if (type instanceof WildcardType) return classOf(boundOf((WildcardType) type));
        if (type instanceof GenericArrayType) {
            return Array.newInstance(classOf(((GenericArrayType) type).getGenericComponentType()), 0)
                    .getClass();
        }
        Type[] bounds = ((TypeVariable<?>) type).getBounds();
        for (Class<?> usual : List.of(String.class, Integer.class, TimeUnit.class)) {
            if (Arrays.stream(bounds).allMatch(bound -> classOf(bound).isAssignableFrom(usual))) return usual;
        }
        return classOf(bounds[0]);
    }

    private static Type boundOf(WildcardType type) {
        return type.getLowerBounds().length > 0 ? type.getLowerBounds()[0] : type.getUpperBounds()[0];
    }
}
