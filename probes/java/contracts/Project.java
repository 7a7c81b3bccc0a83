package inquest.contracts;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The project's classes, in a loader of their own. A new one starts with none of the static state of the last. */
public final class Project {
    /** Compiled conditions share the loader, or they could not see what is private to a package. */
    static final Path GENERATED = Paths.get(System.getProperty("java.io.tmpdir"), "conditions");

    final List<String> classpath;
    private final List<String> ownFolders;
    final ClassLoader loader;
    private List<Class<?>> ownClasses;

    private Set<String> inMemory = Set.of();

    /** For the project's own classes, by name and by folder, which a loader already serves. */
    public Project(Set<String> inMemory, List<String> folders, ClassLoader loader) {
        this.inMemory = inMemory;
        this.classpath = folders;
        this.ownFolders = folders;
        this.loader = loader;
    }

    /** The first entry is the folder of the project's own classes. */
    Project(List<String> classpath) throws IOException {
        this.classpath = classpath;
        this.ownFolders = classpath.subList(0, 1);
        List<URL> places = new ArrayList<>();
        places.add(Files.createDirectories(GENERATED).toUri().toURL());
        for (String entry : classpath) places.add(new File(entry).toURI().toURL());
        loader = new URLClassLoader(places.toArray(new URL[0]), ClassLoader.getPlatformClassLoader());
    }

    /** By its binary name or its name in source. Null if there is none. It is not initialised. */
    public Class<?> find(String name) {
        if (name.endsWith("[]")) {
            Class<?> component = find(name.substring(0, name.length() - 2));
            return component == null ? null : java.lang.reflect.Array.newInstance(component, 0).getClass();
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
