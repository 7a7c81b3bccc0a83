package inquest.compiler;

import com.sun.source.util.JavacTask;
import inquest.common.Channel;
import inquest.common.Json;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Compiles what it is sent. The file manager is kept, so that each jar is opened once. */
public final class Main {
    private final Channel channel = new Channel();
    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    private final StandardJavaFileManager standard =
            compiler.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8);

    public static void main(String[] args) throws IOException {
        Main main = new Main();
        while (true) main.channel.send(main.compile(main.channel.receive()));
    }

    private Map<String, Object> compile(Map<String, Object> job) throws IOException {
        Map<String, String> texts = Json.get(job, "sources");
        String output = Json.get(job, "output");
        locate(StandardLocation.CLASS_PATH, Json.get(job, "classpath"));
        locate(StandardLocation.SOURCE_PATH, Json.get(job, "sourcePath"));
        if (output != null) {
            locate(StandardLocation.CLASS_OUTPUT, List.of(output));
            locate(StandardLocation.SOURCE_OUTPUT, List.of(output));
        }

        Outputs outputs = new Outputs(standard, Json.get(job, "unsaved"), channel, output == null);
        List<JavaFileObject> sources = new ArrayList<>();
        texts.forEach((path, text) -> sources.add(new Source(path, text, channel)));
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        if (!sources.isEmpty()) {
            List<String> flags = Json.get(job, "flags");
            JavacTask task = (JavacTask) compiler.getTask(null, outputs, diagnostics, flags, null, sources);
            task.addTaskListener(outputs);
            task.call();
        }
        List<Object> errors = new ArrayList<>();
        for (Diagnostic<? extends JavaFileObject> each : diagnostics.getDiagnostics()) {
            if (each.getKind() != Diagnostic.Kind.ERROR) continue;
            errors.add(Json.object("file", Source.pathOf(each.getSource()), "line", each.getLineNumber(),
                    "code", String.valueOf(each.getCode()), "message", each.getMessage(Locale.ROOT)));
        }
        return Json.object("errors", errors, "files", outputs.describe(texts.keySet()), "kept", outputs.keptClasses());
    }

    private void locate(StandardLocation location, List<String> paths) throws IOException {
        standard.setLocation(location, paths.stream().map(File::new).collect(Collectors.toList()));
    }
}
