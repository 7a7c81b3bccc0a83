package inquest.maven;

import inquest.common.Json;
import java.io.File;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Resource;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.graph.Dependency;

/** Describes a module as engine/languages/java/build/project.ts reads it. */
final class Description {
    private static final Pattern WORD = Pattern.compile("(?:[^\\s\"']|\"[^\"]*\"|'[^']*')+");
    private static final List<String> USUAL_TESTS = List.of("Test*", "*Test", "*Tests", "*TestCase");

    private final MavenSession session;
    private final Dependencies dependencies;
    private final Set<String> sourceRoots = new LinkedHashSet<>();
    private final Set<String> testRoots = new LinkedHashSet<>();
    private final Map<String, Object> excludes = new LinkedHashMap<>();
    private final Set<Object> resources = new LinkedHashSet<>();
    private final Set<Object> libraries = new LinkedHashSet<>();
    private final Set<String> compileOnly = new LinkedHashSet<>();
    private final Set<String> processors = new LinkedHashSet<>();
    private final Set<String> buildFiles = new LinkedHashSet<>();
    private boolean filters;

    Description(MavenSession session, Dependencies dependencies) {
        this.session = session;
        this.dependencies = dependencies;
    }

    Map<String, Object> of(MavenProject module) throws Exception {
        addCode(module, true);
        addCode(module, false);
        for (Dependency dependency : dependencies.of(module, true)) add(dependency.getArtifact());

        PluginSettings compiler = compilerOf(module);
        List<String> compilerFlags = compiler.texts("compilerArgs");
        compilerFlags.addAll(words(compiler.text("compilerArgument", "")));
        if (compiler.text("parameters", "maven.compiler.parameters").equals("true")) compilerFlags.add("-parameters");
        if (compiler.text("enablePreview", "maven.compiler.enablePreview").equals("true")) {
            compilerFlags.add("--enable-preview");
        }
        String release = "";
        for (String name : List.of("source", "release", "testSource", "testRelease")) {
            String value = compiler.text(name, "maven.compiler." + name);
            if (!value.isEmpty()) release = value;
        }
        PluginSettings surefire = settings(module, "org.apache.maven.plugins:maven-surefire-plugin", "default-test");
        for (String path : surefire.texts("additionalClasspathElements")) addLibrary(resolve(module, path), "");
        List<String> includes = surefire.texts("includes");
        return Json.object(
                "sourceRoots", sourceRoots, "testRoots", testRoots, "excludes", excludes, "resources", resources,
                "properties", filters ? propertiesOf(module) : Map.of(),
                "libraries", libraries, "compileOnly", compileOnly, "processors", processors,
                "compilerFlags", compilerFlags, "release", release,
                "encoding", compiler.text("encoding", "project.build.sourceEncoding"),
                "jvmFlags", jvmFlags(module, surefire), "variables", surefire.table("environmentVariables"),
                "workingFolder", resolve(module, surefire.text("workingDirectory", "basedir")),
                "excludedTags", words(surefire.text("excludedGroups", "excludedGroups").replaceAll("[,|]", " ")),
                "testPatterns", Json.object(
                        "includes", includes.isEmpty() ? USUAL_TESTS : includes,
                        "excludes", surefire.texts("excludes")),
                "buildFiles", buildFiles);
    }

    private void add(Artifact artifact) throws Exception {
        MavenProject sibling = dependencies.moduleOf(artifact);
        if (sibling == null) {
            String id = artifact.getGroupId() + ":" + artifact.getArtifactId() + ":" + artifact.getBaseVersion();
            if (artifact.getExtension().equals("jar")) addLibrary(artifact.getFile().getPath(), id);
            return;
        }
        boolean tests = artifact.getClassifier().equals("tests");
        addCode(sibling, tests);
        for (Dependency own : dependencies.of(sibling, tests)) {
            MavenProject further = dependencies.moduleOf(own.getArtifact());
            if (further != null) addCode(further, own.getArtifact().getClassifier().equals("tests"));
            else if (own.getArtifact().getExtension().equals("jar")) {
                compileOnly.add(own.getArtifact().getFile().getPath());
            }
        }
    }

    private void addLibrary(String path, String id) {
        libraries.add(Json.object("path", path, "id", id));
    }

    private void addCode(MavenProject module, boolean tests) throws Exception {
        List<String> roots =
                new ArrayList<>(tests ? module.getTestCompileSourceRoots() : module.getCompileSourceRoots());
        String goalIds = tests ? "(?i).*test.*" : "(?i)(?!.*test).*";
        roots.addAll(settings(module, "org.codehaus.mojo:build-helper-maven-plugin", goalIds).texts("sources"));
        // What the build's generators left is used as it is. Annotation processors run again.
        File generated =
                new File(module.getBuild().getDirectory(), tests ? "generated-test-sources" : "generated-sources");
        File[] folders = generated.listFiles(each -> each.isDirectory() && !each.getName().endsWith("annotations"));
        for (File folder : folders == null ? new File[0] : folders) roots.add(folder.getPath());
        PluginSettings compiler = compilerOf(module);
        for (String root : roots) {
            (tests ? testRoots : sourceRoots).add(resolve(module, root));
            excludes.put(resolve(module, root), compiler.texts(tests ? "testExcludes" : "excludes"));
        }

        for (Resource resource : tests ? module.getTestResources() : module.getResources()) {
            filters |= resource.isFiltering();
            resources.add(Json.object("folder", resolve(module, resource.getDirectory()),
                    "target", resource.getTargetPath() == null ? "" : resource.getTargetPath(),
                    "includes", resource.getIncludes(), "excludes", resource.getExcludes(),
                    "filtered", resource.isFiltering()));
        }
        for (String language : List.of("kotlin", "groovy", "scala")) {
            File built = new File(
                    tests ? module.getBuild().getTestOutputDirectory() : module.getBuild().getOutputDirectory());
            boolean mixed = new File(module.getBasedir(), (tests ? "src/test/" : "src/main/") + language).exists();
            if (mixed) addLibrary(built.getPath(), "");
        }
        for (Xpp3Dom path : compiler.items("annotationProcessorPaths")) {
            String name =
                    compiler.valueOf(path.getChild("groupId")) + ":" + compiler.valueOf(path.getChild("artifactId"));
            String version = compiler.valueOf(path.getChild("version"));
            if (version.isEmpty()) version = module.getManagedVersionMap().get(name + ":jar").getVersion();
            processors.addAll(dependencies.fetchWithDependencies(module, name + ":" + version));
        }
        for (MavenProject each = module; each != null && each.getFile() != null; each = each.getParent()) {
            buildFiles.add(each.getFile().getPath());
        }
    }

    private List<String> jvmFlags(MavenProject module, PluginSettings surefire) {
        List<String> flags = new ArrayList<>();
        if (!surefire.text("enableAssertions", "enableAssertions").equals("false")) flags.add("-ea");
        flags.addAll(words(surefire.text("argLine", "argLine")));
        // An agent whose path another plugin would have filled in cannot start.
        flags.removeIf(flag -> flag.startsWith("-javaagent:")
                && !new File(resolve(module, flag.substring("-javaagent:".length()).split("=")[0])).isFile());
        Map<Object, Object> system = new LinkedHashMap<>(Map.of("basedir", module.getBasedir()));
        system.putAll(surefire.table("systemProperties"));
        system.putAll(surefire.table("systemPropertyVariables"));
        system.putAll(session.getUserProperties());
        system.remove("maven.ext.class.path");
        system.forEach((name, value) -> flags.add("-D" + name + "=" + value));
        for (String line : surefire.table("properties").getOrDefault("configurationParameters", "").split("\n")) {
            if (line.contains("=")) flags.add("-D" + line.trim().replaceFirst("\\s*=\\s*", "="));
        }
        return flags;
    }

    private PluginSettings compilerOf(MavenProject module) {
        return settings(module, "org.apache.maven.plugins:maven-compiler-plugin", "default-(testC|c)ompile");
    }

    private PluginSettings settings(MavenProject module, String key, String executionIds) {
        return new PluginSettings(module, propertiesOf(module), key, executionIds);
    }

    private Properties propertiesOf(MavenProject module) {
        Properties properties = new Properties();
        properties.putAll(module.getProperties());
        properties.putAll(session.getUserProperties());
        Map<String, Object> own = Json.object("groupId", module.getGroupId(), "artifactId", module.getArtifactId(),
                "version", module.getVersion(), "name", module.getName(), "description", module.getDescription(),
                "basedir", module.getBasedir(), "build.directory", module.getBuild().getDirectory());
        own.forEach((name, value) -> properties.setProperty("project." + name, value.toString()));
        properties.setProperty("basedir", module.getBasedir().getPath());
        properties.setProperty("settings.localRepository", session.getLocalRepository().getBasedir());
        return properties;
    }

    private static String resolve(MavenProject module, String path) {
        return module.getBasedir().toPath().resolve(path).normalize().toString();
    }

    private static List<String> words(String line) {
        List<String> words = new ArrayList<>();
        WORD.matcher(line).results()
                .forEach(word -> words.add(word.group().replaceAll("\"([^\"]*)\"|'([^']*)'", "$1$2")));
        return words;
    }
}
