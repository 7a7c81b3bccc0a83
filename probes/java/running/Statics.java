package inquest.running;

import inquest.hooks.Fields;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/** The static fields whose contents can change. */
final class Statics {
    private static final String UNCHANGING =
            "java\\.(lang\\.(String|Integer|Long|Double|Float|Short|Byte|Character|Boolean|Class|Object)"
                + "|math\\..*|time\\..*|util\\.(regex\\.Pattern|Locale|Comparator|function\\..*|logging\\..*)|nio\\.charset\\..*)";
    private static final ClassValue<List<Field>> KNOWN = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            for (Field field : type.getDeclaredFields()) {
                boolean isState =
                        Modifier.isStatic(field.getModifiers()) && !field.isSynthetic() && !field.isEnumConstant();
                if (isState && mayChange(field) && field.trySetAccessible()) fields.add(field);
            }
            return fields;
        }
    };

    static List<Field> of(Class<?> type) {
        return KNOWN.get(type);
    }

    /** A library's object in a final field, such as a logger or a mapper, is taken for machinery. */
    static boolean mayChange(Field field) {
        Class<?> type = field.getType();
        if (!Modifier.isFinal(field.getModifiers())) return true;
        if (type.isPrimitive() || type.isEnum() || type.getName().matches(UNCHANGING)) return false;
        return Fields.isOfJdk(type)
                || type.getClassLoader() == field.getDeclaringClass().getClassLoader();
    }
}
