package inquest.running;

import inquest.common.Json;
import java.lang.reflect.Executable;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Finds the method or constructor that a run calls. */
final class Target {
    /** By its name and its types as they are written. Null if there is none. */
    static Executable find(Class<?> owner, Map<String, Object> request) {
        boolean isConstructor = Json.<Boolean>get(request, "isConstructor");
        Executable[] declared = isConstructor ? owner.getDeclaredConstructors() : owner.getDeclaredMethods();
        return Arrays.stream(declared)
                .filter(each ->
                        !each.isSynthetic() && (isConstructor || each.getName().equals(request.get("name"))))
                .filter(each -> writtenTypes(each).equals(request.get("types")))
                .findFirst()
                .orElse(null);
    }

    /** Whether a call on an instance of this class comes to this very method, and not to one that overrides it. */
    static boolean isInheritedBy(Executable method, Class<?> type) {
        try {
            return type.getMethod(method.getName(), method.getParameterTypes()).equals(method);
        } catch (NoSuchMethodException notPublic) {
            Class<?> owner = method.getDeclaringClass();
            for (Class<?> each = type; each != null && each != owner; each = each.getSuperclass()) {
                for (Method other : each.getDeclaredMethods()) {
                    boolean isAlike = Arrays.equals(other.getParameterTypes(), method.getParameterTypes());
                    if (isAlike && other.getName().equals(method.getName())) return false;
                }
            }
            return true;
        }
    }

    private static List<String> writtenTypes(Executable executable) {
        List<String> names = new ArrayList<>();
        for (Parameter each : executable.getParameters()) names.add(simpleName(each.getParameterizedType()));
        return names;
    }

    private static String simpleName(Type type) {
        if (type instanceof GenericArrayType) {
            return simpleName(((GenericArrayType) type).getGenericComponentType()) + "[]";
        }
        return type instanceof TypeVariable
                ? type.getTypeName()
                : Types.classOf(type).getSimpleName();
    }
}
