package inquest.contracts;

import inquest.common.Json;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.lang.reflect.Method;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Compiles conditions in the package of their method, so that they mean just what they would mean in a test. */
final class Conditions {
    /** Null stands for a condition that does not compile. */
    static final class Compiled {
        final List<Method> before = new ArrayList<>();
        final List<Method> after = new ArrayList<>();
        String compileError;
    }

    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    private final StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null);
    private final Map<Object, String> classNames = new HashMap<>();
    /** By the name of a class: the last error that compiling it met. */
    private final Map<String, String> errors = new HashMap<>();
    private List<String> classpath;
    private int count;

    Compiled compile(Project project, Scope scope, Target target, Map<String, Object> request) throws Exception {
        List<String> names = Json.get(request, "variables");
        List<String> parameters = new ArrayList<>();
        for (Map<String, Object> place : target.places()) {
            parameters.add(place.get("declaration") + " " + names.get(parameters.size()));
        }
        List<String> methods = new ArrayList<>();
        List<String> before = Json.get(request, "before");
        for (String condition : before) methods.add(method(methods.size(), parameters, condition));
        parameters.add((target.resultType() == null ? "Object" : target.resultType()) + " " + request.get("result"));
        for (String condition : Json.<List<String>>get(request, "after")) {
            methods.add(method(methods.size(), parameters, condition));
        }
        String header = header(scope, target.owner);
        Object key = List.of(project.classpath, header, List.copyOf(methods));
        if (!classNames.containsKey(key)) classNames.put(key, compileWhatCan(project, header, methods));
        Class<?> type = project.find(scope.qualified(classNames.get(key)));
        Map<String, Method> byName = new HashMap<>();
        for (Method each : type == null ? new Method[0] : type.getDeclaredMethods()) {
            each.setAccessible(true);
            byName.put(each.getName(), each);
        }
        Compiled compiled = new Compiled();
        compiled.compileError = errors.getOrDefault(classNames.get(key), "it does not compile");
        for (int at = 0; at < methods.size(); at++) {
            (at < before.size() ? compiled.before : compiled.after).add(byName.get("condition" + at));
        }
        return compiled;
    }

    boolean compiles(Project project, Scope scope, List<String> statements) throws IOException {
        String method = "void test() throws Throwable { " + String.join(" ", statements) + " }";
        return failedLines(project, header(scope, null), "InquestTrial" + count++, List.of(method)).isEmpty();
    }

    private String compileWhatCan(Project project, String header, List<String> methods) throws IOException {
        String name = "InquestConditions" + count++;
        List<String> lines = new ArrayList<>(methods);
        for (List<Integer> failed = failedLines(project, header, name, lines); !failed.isEmpty(); ) {
            if (failed.stream().anyMatch(at -> at < 0 || at >= lines.size() || lines.get(at).isEmpty())) break;
            for (int at : failed) lines.set(at, "");
            failed = failedLines(project, header, name, lines);
        }
        return name;
    }

    /** The indexes of the members with errors. */
    private List<Integer> failedLines(Project project, String header, String name, List<String> members)
            throws IOException {
        if (!project.classpath.equals(classpath)) {
            classpath = project.classpath;
            List<File> entries = classpath.stream().map(File::new).collect(Collectors.toList());
            files.setLocation(StandardLocation.CLASS_PATH, entries);
            files.setLocation(StandardLocation.SOURCE_PATH, List.of());
            files.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.<Path>of(Project.GENERATED));
        }
        String text = header + "class " + name + " {\n" + String.join("\n", members) + "\n}";
        URI place = URI.create("memory:///" + name + ".java");
        JavaFileObject source = new SimpleJavaFileObject(place, JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return text;
            }
        };
        DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
        List<String> flags = List.of("-proc:none", "-nowarn", "-XDstringConcat=inline");
        compiler.getTask(Writer.nullWriter(), files, found, flags, null, List.of(source)).call();
        for (Diagnostic<?> each : found.getDiagnostics()) {
            if (each.getKind() != Diagnostic.Kind.ERROR) continue;
            errors.put(name, each.getMessage(Locale.ROOT).replaceAll("\\s*location: .*", "").replaceAll("\\s+", " "));
        }
        return found.getDiagnostics().stream()
                .filter(each -> each.getKind() == Diagnostic.Kind.ERROR)
                .map(each -> (int) each.getLineNumber() - 2)
                .distinct()
                .collect(Collectors.toList());
    }

    /** One line. The imports of the method's own file are those that its conditions were written for. */
    private static String header(Scope scope, Class<?> owner) {
        StringBuilder header = new StringBuilder();
        if (!scope.packageName.isEmpty()) header.append("package ").append(scope.packageName).append("; ");
        for (String each : scope.imports) header.append("import ").append(each).append("; ");
        for (Class<?> each = owner; each != null && !scope.packageName.isEmpty(); each = each.getEnclosingClass()) {
            header.append("import static ").append(Types.source(each)).append(".*; ");
        }
        return header.toString();
    }

    private static String method(int number, List<String> parameters, String condition) {
        String signature = "static boolean condition" + number + "(" + String.join(", ", parameters) + ")";
        return signature + " throws Throwable { return " + condition + "; }";
    }
}
