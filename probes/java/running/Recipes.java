package inquest.running;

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

/** Finds the ways to get an instance of a type: constructors, factories and constants, its own or a subclass's. */
final class Recipes {
    private static final int MOST_MAKERS = 8;
    private static final int MOST_CONSTANTS = 3;
    static final String GROWS = "(add|put|push|append|insert|offer|enqueue)";

    private final Project project;
    private final Scope scope;

    Recipes(Project project, Scope scope) {
        this.project = project;
        this.scope = scope;
    }

    List<Member> makersOf(Class<?> type, Executable method) throws Exception {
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

    private static int effortOf(Member member) {
        int effort = ((AnnotatedElement) member).isAnnotationPresent(Deprecated.class) ? 10 : 0;
        // The constants of an abstract class are its usual instances, where a subclass may be an odd one.
        boolean isAbstract = Modifier.isAbstract(member.getDeclaringClass().getModifiers());
        if (member instanceof Field) return effort + (isAbstract ? -1 : 3);
        for (Class<?> each : ((Executable) member).getParameterTypes()) {
            effort += each.isPrimitive() ? 1 : Types.isPlain(each) ? 2 : 6;
        }
        return effort + (member instanceof Constructor ? 0 : 1);
    }

    private static boolean isStandard(Class<?> type) {
        return type.getClassLoader() == null || type.getClassLoader() == ClassLoader.getPlatformClassLoader();
    }
}
