package inquest.hooks;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/** What a class holds, and how much of that its callers can see. */
public final class Fields {
    private static final ClassValue<List<Field>> OF_INSTANCES = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            if (isOfJdk(type)) return fields;
            if (type.getSuperclass() != null) fields.addAll(get(type.getSuperclass()));
            for (Field field : type.getDeclaredFields()) {
                boolean isState = !Modifier.isStatic(field.getModifiers()) && !field.isSynthetic();
                if (isState && field.trySetAccessible()) fields.add(field);
            }
            return fields;
        }
    };

    /** Those of its superclasses first. */
    public static List<Field> of(Class<?> type) {
        return OF_INSTANCES.get(type);
    }

    public static Object read(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException error) {
            throw new IllegalStateException(error);
        }
    }

    public static boolean isOfJdk(Class<?> type) {
        return type.getClassLoader() == null || type.getClassLoader() == ClassLoader.getPlatformClassLoader();
    }

    public static boolean isVisible(Field field) {
        if (!Modifier.isPrivate(field.getModifiers())) return true;
        for (Method method : field.getDeclaringClass().getDeclaredMethods()) {
            if (isReader(method) && propertyOf(method).equalsIgnoreCase(field.getName())) return true;
        }
        return false;
    }

    /** A method that, by convention, answers and changes nothing. */
    public static boolean isReader(Method method) {
        int modifiers = method.getModifiers();
        boolean answers = method.getParameterCount() == 0 && method.getReturnType() != void.class;
        if (!answers || Modifier.isPrivate(modifiers) || Modifier.isStatic(modifiers) || method.isSynthetic())
            return false;
        String name = method.getName();
        if (name.matches("(get|is|has)(?!And|OrCreate)[A-Z].*|size|length|toString")) return !name.equals("getClass");
        return of(method.getDeclaringClass()).stream()
                .anyMatch(field -> field.getName().equals(name));
    }

    /** `total` for `getTotal`. */
    public static String propertyOf(Method method) {
        String name = method.getName().replaceFirst("^(get|is|set)(?=[A-Z])", "");
        return Character.toLowerCase(name.charAt(0)) + name.substring(1);
    }
}
