package inquest.contracts;

import inquest.common.Json;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The method or constructor under check. */
public final class Target {
    final Class<?> owner;
    final Executable executable;
    final boolean hasReceiver;
    /** By the name that the docs use. */
    final Map<String, Class<?>> exceptions = new LinkedHashMap<>();
    private final List<String> parameterNames;

    Target(Project project, Scope scope, Map<String, Object> request) throws Refusal {
        owner = project.find(scope.qualified(Json.get(request, "owner")));
        if (owner == null) throw new Refusal("its class is not among those that the build compiles");
        if (!scope.reaches(owner)) throw new Refusal("its class is private");
        parameterNames = Json.get(request, "names");
        executable = find(owner, request);
        if (executable == null) throw new Refusal("no compiled method has its signature");
        boolean isConstructor = executable instanceof Constructor;
        if (isConstructor && Modifier.isAbstract(owner.getModifiers())) throw new Refusal("its class is abstract");
        executable.setAccessible(true);
        hasReceiver = !isConstructor && !Modifier.isStatic(executable.getModifiers());
        for (String documented : Json.<List<String>>get(request, "exceptions")) {
            scope.meaningsOf(documented, owner).stream()
                    .map(project::find)
                    .filter(found -> found != null && Throwable.class.isAssignableFrom(found))
                    .findFirst()
                    .ifPresent(found -> exceptions.put(documented, found));
        }
    }

    /** By its name and its types as they are written. Null if there is none. */
    public static Executable find(Class<?> owner, Map<String, Object> request) {
        boolean isConstructor = Json.<Boolean>get(request, "isConstructor");
        Executable[] declared = isConstructor ? owner.getDeclaredConstructors() : owner.getDeclaredMethods();
        return Arrays.stream(declared)
                .filter(each -> !each.isSynthetic() && (isConstructor || each.getName().equals(request.get("name"))))
                .filter(each -> writtenTypes(each).equals(request.get("types")))
                .findFirst()
                .orElse(null);
    }

    Map<String, Object> describe() {
        Map<String, Object> named = new LinkedHashMap<>();
        exceptions.forEach((name, type) ->
                named.put(name, Json.object("source", Types.source(type), "imports", List.of())));
        boolean isConstructor = executable instanceof Constructor;
        String form = isConstructor ? "constructor" : hasReceiver ? "method" : "function";
        String target = isConstructor
                ? Recipes.constructorName(owner)
                : (hasReceiver ? "" : Types.source(owner) + ".") + executable.getName();
        return Json.object(
                "form", form, "target", target, "imports", List.of(), "places", places(),
                "enforcesTypes", true, "result", resultType(), "exceptions", named);
    }

    List<Map<String, Object>> places() {
        List<Map<String, Object>> places = Types.places(executable);
        for (int at = 0; at < places.size(); at++) places.get(at).put("name", parameterNames.get(at));
        if (hasReceiver) {
            Map<String, Object> type = Json.object("kind", "made", "name", Members.idOf(executable));
            places.add(0, Json.object("name", "this", "type", type, "declaration", Types.ownType(owner)));
        }
        return places;
    }

    /** Null for none. */
    String resultType() {
        if (executable instanceof Constructor) return Types.ownType(owner);
        Type type = ((Method) executable).getGenericReturnType();
        return type == void.class ? null : Types.source(type);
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
        return type instanceof TypeVariable ? type.getTypeName() : Types.classOf(type).getSimpleName();
    }
}
