package inquest.testing;

import inquest.common.Json;
import inquest.hooks.Premain;
import inquest.hooks.Show;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestTag;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** The tests as JUnit itself discovered them. They are run by its unique ids, never by names made from source. */
final class Catalogue {
    final Launcher launcher = LauncherFactory.create();
    private final Map<String, TestCase> byId = new LinkedHashMap<>();
    private final Map<String, TestCase> byUniqueId = new HashMap<>();
    private final Map<String, List<Method>> methodsByClass = new HashMap<>();
    private final Set<String> suites = new HashSet<>();
    private final Sources sources;
    private final List<String> excludedTags;

    Catalogue(Sources sources, List<String> excludedTags) {
        this.sources = sources;
        this.excludedTags = excludedTags;
    }

    static LauncherDiscoveryRequest request(List<DiscoverySelector> selectors) {
        // Coverage is told apart by test only while one runs at a time.
        return LauncherDiscoveryRequestBuilder.request()
                .selectors(selectors)
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                .configurationParameter("junit.vintage.execution.parallel.enabled", "false")
                .configurationParameter("junit.platform.reporting.open.xml.enabled", "false")
                .build();
    }

    void discover(String file) throws ReflectiveOperationException {
        // JUnit finds some nested classes through the outer one, and would list their tests twice.
        for (boolean nested : List.of(false, true)) {
            List<DiscoverySelector> selectors = new ArrayList<>();
            for (String path : sources.byFile.getOrDefault(file, List.of())) {
                String name = path.replace('/', '.');
                if (name.contains("$") != nested || suites.contains(name) || name.matches(".*\\$\\d.*")) continue;
                Class<?> type = load(name);
                if (!nested || Modifier.isStatic(type.getModifiers())) {
                    selectors.add(DiscoverySelectors.selectClass(type));
                }
            }
            if (selectors.isEmpty()) continue;
            TestPlan plan = launcher.discover(request(selectors));
            for (TestIdentifier engine : plan.getRoots()) {
                for (TestIdentifier child : plan.getChildren(engine)) add(plan, child, file, "", List.of());
            }
        }
    }

    private void add(TestPlan plan, TestIdentifier node, String file, String suite, List<String> outer)
            throws ReflectiveOperationException {
        Object source = node.getSource().orElse(null);
        List<String> titles = new ArrayList<>(outer);
        if (plan.getChildren(node).isEmpty() && (node.isTest() || source instanceof MethodSource)) {
            addTest(plan, node, source instanceof MethodSource ? (MethodSource) source : null, file, suite, titles);
            return;
        }
        String inner = source instanceof ClassSource ? ((ClassSource) source).getClassName() : suite;
        suites.add(inner);
        // JUnit lists the methods of a parameterized class only as it runs, so the class stands for them all.
        if (plan.getChildren(node).isEmpty() && node.getUniqueId().matches(".*class-template:[^/]*")) {
            addTest(plan, node, null, file, inner, titles);
            return;
        }
        if (!inner.equals(suite)) titles.add(Show.nameOf(load(inner)));
        for (TestIdentifier child : plan.getChildren(node)) add(plan, child, file, inner, titles);
    }

    private void addTest(
            TestPlan plan, TestIdentifier node, MethodSource source, String file, String suite, List<String> titles)
            throws ReflectiveOperationException {
        TestCase test = new TestCase();
        Method method = source == null ? null : methodOf(source);
        // JUnit 4 tells the cases of a parameterized class apart by their names alone.
        boolean vintage = node.getUniqueId().startsWith("[engine:junit-vintage]");
        String title = vintage || source == null ? node.getDisplayName() : source.getMethodName();
        StringJoiner parameters = new StringJoiner(", ", "(", ")").setEmptyValue("");
        if (method != null) {
            test.className = method.getDeclaringClass().getName();
            test.methodName = method.getName();
            String descriptor = MethodType.methodType(method.getReturnType(), method.getParameterTypes())
                    .toMethodDescriptorString();
            test.line = Premain.instrumenter.firstLine(test.className.replace('.', '/'), test.methodName, descriptor);
            for (Class<?> type : method.getParameterTypes()) parameters.add(type.getSimpleName());
        }
        titles.add(title);
        String id = suite + "#" + title + parameters;
        test.id = id;
        for (int twin = 2; byId.containsKey(test.id); twin++) test.id = id + "~" + twin;
        test.uniqueId = node.getUniqueId();
        test.file = file;
        test.titles = titles;
        test.aliases = aliasesOf(plan, node, suite, title);
        test.place = byId.size();
        for (TestTag tag : node.getTags()) test.leftOut |= excludedTags.contains(tag.getName());
        byId.put(test.id, test);
        byUniqueId.put(test.uniqueId, test);
    }

    /** Its names as reports show them, by display names, and as builds take them, by its class. */
    private static List<String> aliasesOf(TestPlan plan, TestIdentifier node, String suite, String title) {
        List<String> aliases = new ArrayList<>();
        List<String> shown = new ArrayList<>();
        for (TestIdentifier each = node; each.getParentId().isPresent(); each = plan.getParent(each).orElseThrow()) {
            shown.add(0, each.getDisplayName());
            for (String separator : List.of(" ", " > ")) aliases.add(String.join(separator, shown));
        }
        for (String owner : List.of(suite, suite.substring(suite.lastIndexOf('.') + 1))) {
            for (String separator : List.of("#", ".", " ", " > ")) {
                aliases.add(owner + separator + title);
                aliases.add(owner.replace("$", separator.equals("#") ? "." : separator) + separator + title);
            }
        }
        return new ArrayList<>(new LinkedHashSet<>(aliases));
    }

    private Method methodOf(MethodSource source) throws ReflectiveOperationException {
        String wanted = source.getMethodParameterTypes() == null ? "" : source.getMethodParameterTypes();
        if (!methodsByClass.containsKey(source.getClassName())) {
            methodsByClass.put(source.getClassName(), methodsOf(load(source.getClassName())));
        }
        Method namesake = null;
        for (Method method : methodsByClass.get(source.getClassName())) {
            if (!method.getName().equals(source.getMethodName()) || method.isBridge()) continue;
            StringJoiner types = new StringJoiner(", ");
            for (Class<?> type : method.getParameterTypes()) types.add(type.getName());
            if (types.toString().equals(wanted)) return method;
            if (namesake == null) namesake = method;
        }
        return namesake;
    }

    /** Its own first, then those that it inherits. */
    private static List<Method> methodsOf(Class<?> type) {
        List<Method> methods = new ArrayList<>();
        if (type == null || type == Object.class) return methods;
        methods.addAll(List.of(type.getDeclaredMethods()));
        methods.addAll(methodsOf(type.getSuperclass()));
        for (Class<?> each : type.getInterfaces()) methods.addAll(methodsOf(each));
        return methods;
    }

    private static Class<?> load(String name) throws ClassNotFoundException {
        return Class.forName(name, false, ClassLoader.getSystemClassLoader());
    }

    /** Null for a container, or for an invocation. */
    TestCase of(TestIdentifier node) {
        return byUniqueId.get(node.getUniqueId());
    }

    /** The test that an id names. The id of one invocation is its test's, then a label such as ` [2]`. */
    TestCase named(String id) {
        return byId.containsKey(id) ? byId.get(id) : byId.get(id.replaceFirst(" (\\[\\d+])+$", ""));
    }

    List<Object> describe() {
        List<Object> tests = new ArrayList<>();
        for (TestCase test : byId.values()) {
            Object definition =
                    test.line == 0 ? null : Json.object("file", sources.fileOf(test.className), "line", test.line);
            tests.add(Json.object("id", test.id, "file", test.file, "titles", test.titles, "aliases", test.aliases,
                    "definition", definition, "leftOut", test.leftOut));
        }
        return tests;
    }

    /** JUnit's unique id for a test, or for one invocation of a parameterized test. */
    DiscoverySelector selectorOf(String id) {
        TestCase test = named(id);
        String label = id.substring(test.id.length());
        String segment = test.runsAlone(id) ? "/[test-template-invocation:#" + label.substring(2) : "";
        return DiscoverySelectors.selectUniqueId(test.uniqueId + segment);
    }
}
