package inquest.running;

import inquest.common.Json;
import inquest.hooks.Fields;
import inquest.hooks.Premain;
import inquest.hooks.Trace;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One compiled version, and what the engine has read in its source. See engine/languages/java/running/programs.ts. */
final class Program {
    final Map<String, Object> facts;
    final boolean isSelection;
    /** Those that were compiled for this version, in Base64. They come before those in the folders. */
    final Map<String, String> classes;

    final List<String> folders;
    final ClassLoader libraries;
    final Scope scope;
    final Trace.Layout layout;
    final Set<String> words;
    final Set<String> nullable;
    final Set<String> commands;
    final Set<String> editedClasses;
    /** By the name of a call: the exceptions that the code around it catches. */
    final Map<String, List<String>> caught;

    final Map<String, List<String>> makers = new HashMap<>();
    /** Those with static state that runs have come to. They are initialized before a run, so that its changes show. */
    final Set<String> stateful = new LinkedHashSet<>();
    /** The loading that the next run may use. */
    Classes clean;

    private final List<Program> versions;
    private final Set<String> editedBeside;
    private final Map<String, byte[]> bytes = new ConcurrentHashMap<>();
    private final Map<String, Member> twins = new HashMap<>();
    private final Map<String, Boolean> readers = new HashMap<>();
    private Classes catalogue;

    Program(Map<String, Object> facts, Map<String, Object> shared, ClassLoader libraries, List<Program> versions) {
        this.facts = facts;
        this.libraries = libraries;
        this.versions = versions;
        isSelection = Json.get(facts, "isSelection");
        classes = Json.get(facts, "classes");
        folders = Json.get(facts, "folders");
        scope = new Scope(Json.get(facts, "package"), Json.get(facts, "imports"));
        layout = new Trace.Layout(Json.get(facts, "fileName"), Json.get(facts, "statements"));
        words = setOf(shared, "words");
        nullable = setOf(shared, "nullable");
        commands = setOf(shared, "commands");
        editedClasses = setOf(shared, "editedClasses");
        editedBeside = setOf(shared, "editedBeside");
        caught = Json.get(shared, "caught");
    }

    private static Set<String> setOf(Map<String, Object> object, String name) {
        return new HashSet<>(Json.<List<String>>get(object, name));
    }

    /** A loading that only answers questions. None of its classes is initialized. */
    Classes catalogue() {
        if (catalogue == null) catalogue = new Classes(this);
        return catalogue;
    }

    /** Null for a class that is not the project's. */
    byte[] bytesOf(String name) throws IOException {
        if (name.startsWith("java.") || bytes.containsKey(name)) return bytes.get(name);
        byte[] plain = compiled(name);
        if (plain != null) bytes.put(name, Premain.instrumenter == null ? plain : Premain.instrumenter.steady(plain));
        return bytes.get(name);
    }

    private byte[] compiled(String name) throws IOException {
        if (classes.containsKey(name)) return Base64.getDecoder().decode(classes.get(name));
        for (String folder : folders) {
            Path path = Path.of(folder, name.replace('.', '/') + ".class");
            if (Files.isRegularFile(path)) return Files.readAllBytes(path);
        }
        return null;
    }

    boolean hasConditions() {
        return facts.get("conditions") != null;
    }

    Map<String, Object> function(int index) {
        return Json.<List<Map<String, Object>>>get(facts, "functions").get(index);
    }

    Executable find(Classes classes, Map<String, Object> function) {
        Class<?> owner = classes.project.find(scope.qualified(Json.get(function, "owner")));
        Executable found = owner == null ? null : Target.find(owner, function);
        if (found == null) throw new Made.Unconstructed("no compiled method has its signature");
        found.setAccessible(true);
        return found;
    }

    /** The function that all versions are called as. */
    Map<String, Object> firstTarget() {
        Program first = versions.get(0);
        return first.function(Json.<Double>get(first.facts, "target").intValue());
    }

    boolean isEditedBeside(Member member) {
        String owner = member.getDeclaringClass().getSimpleName();
        return editedBeside.contains(owner + "." + (member instanceof Constructor ? owner : member.getName()));
    }

    /** One version may have a field of its name, and another not. */
    boolean isReader(Method method) {
        return readers.computeIfAbsent(Members.idOf(method), id -> versions.stream()
                .map(each -> each.twinOf(method))
                .anyMatch(twin -> twin != null && Fields.isReader((Method) twin)));
    }

    boolean isInEveryVersion(Member member) {
        return versions.stream().allMatch(each -> each == this || each.twinOf(member) != null);
    }

    /** As the first version has them, so that a renamed parameter gets the same value. */
    List<String> parameterNames(Executable called) {
        Member twin = versions.get(0) == this ? null : versions.get(0).twinOf(called);
        List<String> names = new ArrayList<>();
        for (Parameter each : (twin == null ? called : (Executable) twin).getParameters()) names.add(each.getName());
        return names;
    }

    private Member twinOf(Member member) {
        String id = Members.idOf(member);
        try {
            if (!twins.containsKey(id)) twins.put(id, Members.find(catalogue().project, id));
        } catch (ReflectiveOperationException | RuntimeException | LinkageError missing) {
            twins.put(id, null);
        }
        return twins.get(id);
    }
}
