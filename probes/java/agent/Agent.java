package inquest.agent;

import inquest.hooks.Coverage;
import inquest.hooks.Instrumenter;
import inquest.hooks.Unit;
import inquest.hooks.Values;
import inquest.hooks.Watch;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Instruments the project's classes as they load. It adds no member, so reflection sees them as they were. */
public final class Agent implements Instrumenter, ClassFileTransformer {
    private final Instrumentation instrumentation;
    private final Map<String, Integer> unitIds = new ConcurrentHashMap<>();
    private final Map<String, Integer> firstLines = new ConcurrentHashMap<>();
    private final Map<String, URL> origins = new ConcurrentHashMap<>();
    private volatile Map<String, String> sources = Map.of();
    private volatile boolean recordsSteps;
    private volatile long latestLoad = System.nanoTime();

    public Agent(Instrumentation instrumentation) throws Exception {
        this.instrumentation = instrumentation;
        String guard = System.clearProperty("inquest.guard");
        boolean sandboxed = "true".equals(System.clearProperty("inquest.sandboxed"));
        String readLog = System.getenv("INQUEST_READ_LOG");
        JdkCalls calls = new JdkCalls();
        if (readLog != null) Reads.logTo(readLog, calls);
        if (guard != null) Guards.addTo(calls, guard.equals("all"), !sandboxed);
        calls.install(instrumentation);
    }

    @Override
    public void observe(Map<String, String> sources) {
        this.sources = sources;
        // A transformer that loads a class of its own while the JDK loads one can meet itself.
        LibraryProbes.maySendSql("");
        instrumentation.addTransformer(this, true);
    }

    @Override
    public void watch(List<Watch> watches) throws Exception {
        Set<String> files = new HashSet<>();
        for (Watch watch : Values.watches) files.add(watch.file);
        for (Watch watch : watches) files.add(watch.file);
        Values.watches = watches;
        retransform(files);
    }

    @Override
    public void recordSteps(boolean wanted) throws Exception {
        if (wanted == recordsSteps) return;
        recordsSteps = wanted;
        retransform(new HashSet<>(sources.values()));
    }

    private void retransform(Set<String> files) throws Exception {
        if (files.isEmpty()) return;
        List<Class<?>> classes = new ArrayList<>();
        for (Class<?> each : instrumentation.getAllLoadedClasses()) {
            boolean wanted = files.contains(sources.get(each.getName().replace('.', '/')));
            if (wanted && !isTrial(each.getClassLoader())) classes.add(each);
        }
        if (!classes.isEmpty()) instrumentation.retransformClasses(classes.toArray(new Class<?>[0]));
    }

    @Override
    public byte[] stoppable(byte[] bytes) {
        return rewrite(bytes, (owner, method) -> LineProbes.addPolls(method));
    }

    @Override
    public byte[] steady(byte[] bytes) {
        return rewrite(bytes, (owner, method) -> {
            Steadying.apply(method);
            LineProbes.addPolls(method);
        });
    }

    @Override
    public int firstLine(String className, String name, String descriptor) {
        return firstLines.getOrDefault(className + "." + name + descriptor, 0);
    }

    @Override
    public long latestLoad() {
        return latestLoad;
    }

    @Override
    public URL originOf(String source) {
        return origins.get(source);
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        latestLoad = System.nanoTime();
        String file = name == null ? null : sources.get(name);
        if (file == null && name != null) {
            if (LibraryProbes.startsProcesses(name))
                return rewrite(bytes, (owner, method) -> LibraryProbes.followChildren(method));
            if (recordsSteps && LibraryProbes.maySendSql(name))
                return rewrite(bytes, (owner, method) -> LibraryProbes.reportSql(method));
        }
        if (file == null || isTrial(loader)) return null;
        CodeSource origin = domain == null ? null : domain.getCodeSource();
        if (origin != null && origin.getLocation() != null) origins.put(file, origin.getLocation());
        return rewrite(bytes, (owner, method) -> addProbes(file, owner, method));
    }

    private static boolean isTrial(ClassLoader loader) {
        return loader != null && "inquest-trial".equals(loader.getName());
    }

    private void addProbes(String file, ClassNode owner, MethodNode method) {
        int[] lines = LineProbes.linesOf(method);
        boolean lambda = method.name.startsWith("lambda$");
        if (lines.length == 0 || ((method.access & Opcodes.ACC_SYNTHETIC) != 0 && !lambda)) return;
        // A constructor starts at its own header. The initializers of fields, which it also runs, may lie before that.
        int line = lines[0];
        String key = owner.name + "." + method.name + method.desc;
        firstLines.put(key, line);
        int id = unitIds.computeIfAbsent(
                key,
                absent -> Coverage.register(new Unit(file, owner.name.replace('/', '.'), method.name, line, lines)));
        if (recordsSteps && !method.name.equals("<clinit>")) {
            new ValueProbes(owner, method, true).addSteps(file, lambda ? "" : method.name, line, sources.keySet());
        }
        List<Watch> watches = Values.watches;
        for (int index = 0; index < watches.size(); index++) {
            Watch watch = watches.get(index);
            if (!watch.file.equals(file) || line < watch.startLine || line > watch.endLine) continue;
            boolean builds = owner.name.matches(".*(^|[/$\\d])\\Q" + watch.name + "\\E");
            // A lambda outside any method is a function in itself, and goes by the name of its field.
            boolean whole = method.name.equals(watch.name)
                    || (builds && method.name.equals("<init>"))
                    || (!builds && method.name.matches("lambda\\$(static|new)\\$.*"));
            if (whole || lambda) {
                new ValueProbes(owner, method, whole).add(index, whole ? watch.startLine : line);
                break;
            }
        }
        LineProbes.add(method, id, lines);
    }

    private static byte[] rewrite(byte[] bytes, BiConsumer<ClassNode, MethodNode> change) {
        // ASM refuses class files that are newer than itself, although adding calls needs nothing new.
        byte[] readable = bytes.clone();
        readable[7] = (byte) Math.min(bytes[7], Opcodes.V21);
        Set<String> tooLarge = new HashSet<>();
        while (true) {
            ClassNode owner = new ClassNode();
            ClassReader reader = new ClassReader(readable);
            reader.accept(owner, ClassReader.EXPAND_FRAMES);
            for (MethodNode method : owner.methods) {
                boolean fits = !tooLarge.contains(method.name + method.desc);
                if (fits && method.instructions.size() > 0) change.accept(owner, method);
            }
            try {
                ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
                owner.accept(writer);
                byte[] result = writer.toByteArray();
                result[7] = bytes[7];
                return result;
            } catch (MethodTooLargeException error) {
                if (!tooLarge.add(error.getMethodName() + error.getDescriptor())) return bytes;
            }
        }
    }
}
