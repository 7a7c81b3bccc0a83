package inquest.running;

import inquest.hooks.Fields;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One loading of a version's classes. It serves later runs for as long as its static state is as it began. */
final class Classes extends ClassLoader {
    private static final String NEVER_CALLED = "main|wait|notify.*|finalize|clone|equals|hashCode|canEqual|toBuilder";
    /** Making one of these opens nothing and starts nothing. */
    private static final String PLAIN_JDK_CLASSES =
            "java\\.(text\\.\\w+|time\\.\\w+|math\\.\\w+|util\\.(?!Timer|Scanner)\\w+"
                    + "|util\\.concurrent\\.(atomic\\.|Concurrent|CopyOnWrite)\\w+|net\\.URI)";

    final Project project;
    private final Program program;
    private final List<Class<?>> defined = new ArrayList<>();
    private final Map<Class<?>, List<Method>> methods = new HashMap<>();

    Classes(Program program) {
        super(program.libraries);
        this.program = program;
        project = new Project(program.classes.keySet(), program.folders, this);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) {
            Class<?> known = findLoadedClass(name);
            if (known != null) return known;
            try {
                byte[] bytes = program.bytesOf(name);
                if (bytes == null) return getParent().loadClass(name);
                Class<?> own = defineClass(name, bytes, 0, bytes.length);
                defined.add(own);
                return own;
            } catch (IOException error) {
                throw new ClassNotFoundException(name, error);
            }
        }
    }

    /** By name. Reading one initializes its class. */
    Map<String, Field> statics() {
        Map<String, Field> found = new LinkedHashMap<>();
        for (int at = 0; at < defined.size(); at++) {
            Class<?> type = defined.get(at);
            try {
                for (Field field : Statics.of(type)) found.put(type.getSimpleName() + "." + field.getName(), field);
            } catch (LinkageError needsMissingLibrary) {
                // No run has got far into such a class.
            }
        }
        return found;
    }

    boolean isOwn(Class<?> type) {
        return type.getClassLoader() == this;
    }

    boolean isEdited(Class<?> type) {
        return isOwn(type) && program.editedClasses.contains(type.getName().replaceFirst("\\$.*", ""));
    }

    boolean hasState(Class<?> type) {
        return Fields.of(type).stream().anyMatch(Statics::mayChange);
    }

    /** A public class keeps to itself what it does not make public. Any other is used through all that is not private. */
    static boolean isExposed(Field field) {
        int modifiers = field.getModifiers();
        return Modifier.isPublic(modifiers)
                || (!Modifier.isPrivate(modifiers)
                        && !Modifier.isPublic(field.getDeclaringClass().getModifiers()));
    }

    /** A field that the code reads, and that a caller can set. */
    boolean isOpen(Field field) {
        boolean isSettable =
                !Modifier.isFinal(field.getModifiers()) && isExposed(field) && program.scope.reaches(field);
        return isSettable && program.words.contains(field.getName()) && program.isInEveryVersion(field);
    }

    /** What a simple name means in the file. Null if it means nothing. */
    Class<?> named(String name) {
        return program.scope.meaningsOf(name, null).stream()
                .map(project::find)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** Those that a caller of any version can call, the ones that add something first. */
    List<Method> methodsOf(Class<?> type) {
        if (methods.containsKey(type)) return methods.get(type);
        Map<String, Method> found = new HashMap<>();
        for (Class<?> each = type; each != null && isOwn(each); each = each.getSuperclass()) {
            for (Method method : each.getDeclaredMethods()) {
                boolean isFit = !method.isSynthetic()
                        && method.getParameterCount() <= 4
                        && !method.getName().matches(NEVER_CALLED);
                if (isFit && program.scope.reaches(method) && program.isInEveryVersion(method)) {
                    found.putIfAbsent(method.getName() + Arrays.toString(method.getParameterTypes()), method);
                }
            }
        }
        List<Method> sorted = new ArrayList<>(found.values());
        sorted.sort(Comparator.comparing((Method each) -> !each.getName().matches(Recipes.GROWS + ".*"))
                .thenComparing(each -> each.getParameterCount() == 0)
                .thenComparing(each -> each.getReturnType() != void.class)
                .thenComparing(Members::idOf));
        methods.put(type, sorted);
        return sorted;
    }

    /** Looking for them loads every class of the project, so it is done once for a version, and in a loading of its own. */
    List<Member> makersOf(Class<?> type, Method method) {
        String key = method == null ? type.getName() : Members.idOf(method);
        try {
            if (!program.makers.containsKey(key))
                program.makers.put(key, program.catalogue().findMakers(type.getName(), key));
            List<Member> makers = new ArrayList<>();
            for (String id : program.makers.get(key)) makers.add(Members.find(project, id));
            return makers;
        } catch (Exception | LinkageError unreadable) {
            return List.of();
        }
    }

    /** The constructors and factories that take only numbers and texts. */
    private static List<Executable> plainMakersOf(Class<?> type) {
        List<Executable> all =
                new ArrayList<>(Modifier.isAbstract(type.getModifiers()) ? List.of() : List.of(type.getConstructors()));
        for (Method each : type.getMethods())
            if (Modifier.isStatic(each.getModifiers()) && each.getReturnType() == type) all.add(each);
        all.removeIf(each -> each.getName().equals("now")
                || Arrays.stream(each.getParameterTypes())
                        .anyMatch(given -> !given.isPrimitive() && given != String.class));
        all.sort(Comparator.comparing(Executable::getParameterCount).thenComparing(Members::idOf));
        return all.subList(0, Math.min(3, all.size()));
    }

    private List<String> findMakers(String typeName, String key) throws Exception {
        Class<?> type = project.find(typeName);
        Method method = key.contains("#") ? (Method) Members.find(project, key) : null;
        List<Member> found =
                type.isEnum() ? new ArrayList<>() : new Recipes(project, program.scope).makersOf(type, method);
        List<String> ids = new ArrayList<>();
        for (Field each : type.getDeclaredFields()) if (each.isEnumConstant()) ids.add(Members.idOf(each));
        for (Method each : type.getDeclaredMethods()) {
            boolean isBuilder = each.getName().equals("builder")
                    && each.getParameterCount() == 0
                    && Modifier.isStatic(each.getModifiers());
            if (isBuilder && isOwn(type) && !Modifier.isAbstract(type.getModifiers())) ids.add(Members.idOf(each));
        }
        if (found.isEmpty() && type.getName().matches(PLAIN_JDK_CLASSES)) found.addAll(plainMakersOf(type));
        for (Class<?> nested : ids.isEmpty() && found.isEmpty() ? type.getDeclaredClasses() : new Class<?>[0]) {
            boolean builds = Arrays.stream(nested.getMethods())
                    .anyMatch(each -> each.getName().equals("build") && each.getReturnType() == type);
            if (builds) found.addAll(new Recipes(project, program.scope).makersOf(nested, null));
        }
        if (ids.isEmpty() && found.isEmpty() && isOwn(type) && !Modifier.isAbstract(type.getModifiers())) {
            // A witness has to be a call that another class could make. A selection only has to run.
            for (Constructor<?> each : type.getDeclaredConstructors()) {
                boolean isInReach = !Modifier.isPrivate(type.getModifiers()) && program.scope.reaches(each);
                if (!each.isSynthetic() && (program.isSelection || isInReach)) found.add(each);
            }
            found.sort(Comparator.comparing(Members::idOf));
        }
        // An object that is made whole shows more than a blank one.
        found.sort(
                Comparator.comparing(each -> isOwn(type) && Members.idOf(each).endsWith("()")));
        for (Member each : found) if (program.isInEveryVersion(each)) ids.add(Members.idOf(each));
        if (ids.isEmpty()) for (Member each : found) ids.add(Members.idOf(each));
        return ids;
    }
}
