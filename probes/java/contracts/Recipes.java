package inquest.contracts;

import inquest.common.Json;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the ways to get an instance of a type: constructors, factories and constants, its own or a subclass's. */
public final class Recipes {
    private static final int MOST_MAKERS = 8;
    private static final int MOST_CONSTANTS = 3;
    private static final int MOST_STEPS = 10;
    public static final String GROWS = "(add|put|push|append|insert|offer|enqueue)";
    private static final String WAITS = "(wait|notify|run|start|join|sleep|await|take|acquire|lock|print|write).*";

    private final Project project;
    private final Scope scope;

    public Recipes(Project project, Scope scope) {
        this.project = project;
        this.scope = scope;
    }

    /** `name` is a class's, or the id of a method for which a receiver is wanted. */
    Map<String, Object> of(String name) throws Exception {
        if (name.startsWith(Values.CLASS)) {
            String source = Types.source(project.find(name.substring(Values.CLASS.length()))) + ".class";
            return Json.object("makers", List.of(constant(name, source)), "steps", List.of());
        }
        Executable method = name.contains("#") ? (Executable) Members.find(project, name) : null;
        Class<?> type = method == null ? project.find(name) : method.getDeclaringClass();
        List<Map<String, Object>> makers = new ArrayList<>();
        if (type == null || !scope.reaches(type)) return Json.object("makers", makers, "steps", List.of());
        for (Member member : makersOf(type, method)) makers.add(maker(member));
        if (makers.isEmpty() && method == null) StandIns.makerFor(type).ifPresent(makers::add);
        List<Map<String, Object>> steps = isStandard(type) ? List.of() : stepsOf(type);
        return Json.object("makers", makers, "steps", steps);
    }

    static String constructorName(Class<?> type) {
        return Types.source(type) + (type.getTypeParameters().length > 0 ? "<>" : "");
    }

    static Map<String, Object> constant(String id, String source) {
        return Json.object("id", id, "open", source, "close", "", "parameters", List.of(), "imports", List.of());
    }

    public List<Member> makersOf(Class<?> type, Executable method) throws Exception {
        List<Member> found = new ArrayList<>();
        if (isStandard(type) && !type.isEnum()) {
            for (String id : StandardTypes.makersOf(type, project)) found.add(Members.find(project, id));
            return found;
        }
        found.addAll(ownMakers(type));
        if (Modifier.isAbstract(type.getModifiers()) || found.isEmpty()) {
            for (Class<?> heir : project.ownClasses()) {
                if (heir == type || !type.isAssignableFrom(heir) || !scope.reaches(heir)) continue;
                if (method == null || Target.isInheritedBy(method, heir)) {
                    ownMakers(heir).stream().limit(1).forEach(found::add);
                }
            }
        }
        if (!type.isEnum()) found.sort(Comparator.comparingInt(Recipes::effortOf));
        return found.subList(0, Math.min(MOST_MAKERS, found.size()));
    }

    /** What is not public may leave an instance half made, so it serves only where nothing else does. */
    private List<Member> ownMakers(Class<?> type) {
        boolean isInner = type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
        List<Member> all = new ArrayList<>();
        try {
            if (!Modifier.isAbstract(type.getModifiers()) && !isInner) {
                all.addAll(List.of(type.getDeclaredConstructors()));
            }
            for (Method each : type.getDeclaredMethods()) {
                boolean isFactory = Modifier.isStatic(each.getModifiers()) && each.getReturnType() == type;
                if (isFactory && !type.isEnum()) all.add(each);
            }
            all.sort(Comparator.comparingInt(Recipes::effortOf).thenComparing(Members::idOf));
            Arrays.stream(type.getDeclaredFields())
                    .filter(each -> Modifier.isStatic(each.getModifiers()) && Modifier.isFinal(each.getModifiers()))
                    .filter(each -> type.isAssignableFrom(each.getType()) && scope.reaches(each))
                    .limit(type.isEnum() ? MOST_MAKERS : MOST_CONSTANTS)
                    .forEach(all::add);
        } catch (LinkageError needsMissingLibrary) {
            return List.of();
        }
        all.removeIf(each -> each.isSynthetic() || !scope.reaches(each));
        if (all.stream().anyMatch(each -> Modifier.isPublic(each.getModifiers()))) {
            all.removeIf(each -> !Modifier.isPublic(each.getModifiers()));
        }
        return all;
    }

    private List<Map<String, Object>> stepsOf(Class<?> type) {
        return Stream.of(type.getMethods())
                .filter(each -> !Modifier.isStatic(each.getModifiers()) && !each.isSynthetic())
                .filter(each -> each.getName().matches(GROWS + ".*") || each.getReturnType() == void.class)
                .filter(each -> each.getReturnType() != type || each.getName().matches("append|push"))
                .filter(each -> !each.getName().matches(WAITS) && each.getParameterCount() <= 3)
                .filter(each -> scope.reaches(each.getDeclaringClass()) && !each.isAnnotationPresent(Deprecated.class))
                .sorted(Comparator.comparing((Method each) -> !each.getName().matches(GROWS))
                        .thenComparingInt(each -> effortOf(each) + (each.getName().startsWith("clear") ? 20 : 0))
                        .thenComparing(Members::idOf))
                .limit(MOST_STEPS)
                .map(Recipes::maker)
                .collect(Collectors.toList());
    }

    private static Map<String, Object> maker(Member member) {
        String owner = Types.source(member.getDeclaringClass());
        if (member instanceof Field) return constant(Members.idOf(member), owner + "." + member.getName());
        String opening = member instanceof Constructor
                ? "new " + constructorName(member.getDeclaringClass())
                : (Modifier.isStatic(member.getModifiers()) ? owner : "") + "." + member.getName();
        return Json.object(
                "id", Members.idOf(member), "open", opening + "(", "close", ")",
                "parameters", Types.places((Executable) member), "imports", List.of());
    }

    private static int effortOf(Member member) {
        int effort = ((AnnotatedElement) member).isAnnotationPresent(Deprecated.class) ? 10 : 0;
        // The constants of an abstract class are its usual instances, where a subclass may be an odd one.
        boolean isAbstract = Modifier.isAbstract(member.getDeclaringClass().getModifiers());
        if (member instanceof Field) return effort + (isAbstract ? -1 : 3);
        for (Class<?> each : ((Executable) member).getParameterTypes()) {
            effort += each.isPrimitive() ? 1 : Types.inputType(each).get("kind").equals("made") ? 6 : 2;
        }
        return effort + (member instanceof Constructor ? 0 : 1);
    }

    private static boolean isStandard(Class<?> type) {
        return type.getClassLoader() == null || type.getClassLoader() == ClassLoader.getPlatformClassLoader();
    }
}
