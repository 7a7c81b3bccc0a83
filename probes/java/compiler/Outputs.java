package inquest.compiler;

import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import inquest.common.Channel;
import inquest.common.Json;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;

/** Notes which classes each source becomes, and what other sources can see of them. */
final class Outputs extends ForwardingJavaFileManager<StandardJavaFileManager> implements TaskListener {
    private final Map<String, String> unsaved;
    private final Channel channel;
    private final Map<JavaFileObject, String> namesOnSourcePath = new HashMap<>();
    private final Map<String, Set<String>> classes = new HashMap<>();
    private final Map<String, Set<String>> shapes = new HashMap<>();

    private final boolean isInMemory;
    private final Map<String, Kept> keptClasses = new TreeMap<>();

    Outputs(StandardJavaFileManager standard, Map<String, String> unsaved, Channel channel, boolean isInMemory) {
        super(standard);
        this.isInMemory = isInMemory;
        this.unsaved = unsaved;
        this.channel = channel;
    }

    @Override
    public Iterable<JavaFileObject> list(Location location, String name, Set<JavaFileObject.Kind> kinds, boolean deep)
            throws IOException {
        Iterable<JavaFileObject> listed = super.list(location, name, kinds, deep);
        if (location != StandardLocation.SOURCE_PATH) return listed;
        List<JavaFileObject> sources = new ArrayList<>();
        for (JavaFileObject file : listed) {
            // javac lists every file, and one such as java.json would hide the package of that name.
            if (file.getKind() != JavaFileObject.Kind.SOURCE) continue;
            String path = new File(file.toUri()).getPath();
            Source source = new Source(path, unsaved.get(path), channel);
            namesOnSourcePath.put(source, super.inferBinaryName(location, file));
            sources.add(source);
        }
        return sources;
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        return file instanceof Source ? namesOnSourcePath.get(file) : super.inferBinaryName(location, file);
    }

    @Override
    public boolean isSameFile(FileObject a, FileObject b) {
        return a.toUri().equals(b.toUri());
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
            Location location, String name, JavaFileObject.Kind kind, FileObject from)
            throws IOException {
        boolean isClass = kind == JavaFileObject.Kind.CLASS;
        String path = name.replace('.', '/');
        if (isClass) classes.computeIfAbsent(Source.pathOf(from), key -> new TreeSet<>()).add(path);
        if (isInMemory) {
            Kept kept = new Kept(path + kind.extension, kind);
            if (isClass) keptClasses.put(name, kept);
            return kept;
        }
        JavaFileObject file = super.getJavaFileForOutput(location, name, kind, null);
        // It may be a hard link that an earlier compilation shares.
        if (isClass) file.delete();
        return file;
    }

    @Override
    public FileObject getFileForOutput(Location location, String packageName, String name, FileObject from)
            throws IOException {
        if (!isInMemory) return super.getFileForOutput(location, packageName, name, null);
        return new Kept(packageName.replace('.', '/') + "/" + name, JavaFileObject.Kind.OTHER);
    }

    /** By binary name, in Base64. */
    Map<String, Object> keptClasses() throws IOException {
        Map<String, Object> encoded = new TreeMap<>();
        for (Map.Entry<String, Kept> each : keptClasses.entrySet()) {
            encoded.put(each.getKey(), Base64.getEncoder().encodeToString(each.getValue().bytes()));
        }
        return encoded;
    }

    @Override
    public void finished(TaskEvent event) {
        if (event.getKind() != TaskEvent.Kind.ANALYZE || event.getTypeElement() == null) return;
        StringBuilder shape = new StringBuilder();
        addShape(event.getTypeElement(), shape);
        // The event holds a wrapper of the file, not the file itself.
        String path = new File(event.getSourceFile().toUri()).getPath();
        shapes.computeIfAbsent(path, key -> new TreeSet<>()).add(shape.toString());
    }

    private static void addShape(Element element, StringBuilder shape) {
        if (element.getModifiers().contains(Modifier.PRIVATE) && !(element instanceof TypeElement)) return;
        shape.append(element.getModifiers()).append(element.getKind()).append(element).append(element.asType());
        shape.append(element.getAnnotationMirrors());
        if (element instanceof VariableElement) shape.append(((VariableElement) element).getConstantValue());
        if (element instanceof ExecutableElement) shape.append(((ExecutableElement) element).getThrownTypes());
        if (!(element instanceof TypeElement)) return;
        shape.append(((TypeElement) element).getSuperclass()).append(((TypeElement) element).getInterfaces());
        for (Element member : element.getEnclosedElements()) addShape(member, shape.append('\n'));
    }

    Map<String, Object> describe(Set<String> given) {
        Set<String> paths = new TreeSet<>(given);
        paths.addAll(classes.keySet());
        Map<String, Object> files = new TreeMap<>();
        for (String path : paths) {
            byte[] shape = shapes.getOrDefault(path, Set.of()).toString().getBytes(StandardCharsets.UTF_8);
            files.put(path, Json.object(
                    "shape", UUID.nameUUIDFromBytes(shape), "classes", classes.getOrDefault(path, Set.of())));
        }
        return files;
    }
}
