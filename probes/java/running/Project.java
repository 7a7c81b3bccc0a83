package inquest.running;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the project's own classes, which a loader serves from memory and from folders. */
final class Project {
    private final Set<String> inMemory;
    private final List<String> ownFolders;
    private final ClassLoader loader;
    private List<Class<?>> ownClasses;

    Project(Set<String> inMemory, List<String> folders, ClassLoader loader) {
        this.inMemory = inMemory;
        this.ownFolders = folders;
        this.loader = loader;
    }

    /** By its binary name or its name in source. Null if there is none. It is not initialised. */
    Class<?> find(String name) {
        if (name.endsWith("[]")) {
            Class<?> component = find(name.substring(0, name.length() - 2));
            return component == null
                    ? null
                    : java.lang.reflect.Array.newInstance(component, 0).getClass();
        }
        for (Class<?> primitive : Types.PRIMITIVES.values()) {
            if (primitive.getName().equals(name)) return primitive;
        }
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException | LinkageError missing) {
            int dot = name.lastIndexOf('.');
            return dot < 0 ? null : find(name.substring(0, dot) + "$" + name.substring(dot + 1));
        }
    }

    List<Class<?>> ownClasses() throws IOException {
        if (ownClasses != null) return ownClasses;
        Set<String> names = new TreeSet<>();
        for (String name : inMemory) names.add(name + ".class");
        for (String folder : ownFolders) {
            Path root = Paths.get(folder);
            try (Stream<Path> files = Files.walk(root)) {
                files.forEach(file -> names.add(root.relativize(file).toString().replace(File.separatorChar, '.')));
            }
        }
        ownClasses = names.stream()
                .filter(name -> name.endsWith(".class") && !name.matches(".*(\\$\\d|-).*"))
                .map(name -> find(name.substring(0, name.length() - ".class".length())))
                .filter(Objects::nonNull)
                .collect(Collectors.toList());
        return ownClasses;
    }
}
