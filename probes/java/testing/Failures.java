package inquest.testing;

import inquest.common.Json;
import inquest.hooks.Guard;
import inquest.hooks.Show;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Describes why a test failed, and where. */
final class Failures {
    private static final int LONGEST_MESSAGE = 4000;
    private static final int MOST_FRAMES = 60;
    private static final String MALFORMED_TEST = "ParameterResolutionException|InvalidTestClassError"
            + "|PreconditionViolationException|ArgumentConversionException";

    private final Sources sources;

    Failures(Sources sources) {
        this.sources = sources;
    }

    Map<String, Object> atLoad(Throwable error) {
        List<Throwable> chain = chainOf(error);
        Map<String, Object> failure = of(chain.get(chain.size() - 1), "import");
        failure.put("phase", "import");
        return failure;
    }

    /** `phase` holds unless the stack shows a fixture. */
    Map<String, Object> of(Throwable error, String phase) {
        List<StackTraceElement> frames = new ArrayList<>();
        List<Throwable> chain = chainOf(error);
        for (Throwable link : chain) {
            // A cause's stack ends in the frames that it shares with the error that wraps it.
            List<StackTraceElement> own = new ArrayList<>(List.of(link.getStackTrace()));
            for (int i = frames.size() - 1; i >= 0 && !own.isEmpty() && frames.get(i).equals(own.get(own.size() - 1));
                    i--) {
                own.remove(own.size() - 1);
            }
            frames.addAll(0, own);
        }
        String type = Show.nameOf(error.getClass());
        String message = messageOf(error);
        Throwable root = chain.get(chain.size() - 1);
        if (root != error && !message.contains(messageOf(root))) {
            message = (message + "\nCaused by " + Show.of(root)).trim();
        }
        String kind =
                error instanceof Guard.Exit ? "crash" : error instanceof AssertionError ? "assertion" : "exception";
        return Json.object("phase", phaseOf(frames, phase), "kind", kind, "type", kind.equals("crash") ? "Crash" : type,
                "message", message, "stack", ownFrames(frames, MOST_FRAMES),
                "testFault", type.matches(MALFORMED_TEST) ? "JUnit cannot run it as it is written: " + message : null);
    }

    Map<String, Object> timeout(List<StackTraceElement> frames, String message) {
        return Json.object("phase", phaseOf(frames, "call"), "kind", "timeout", "type", "Timeout", "message", message,
                "stack", ownFrames(frames, MOST_FRAMES));
    }

    /** Takes the innermost frame first, and gives the outermost first. */
    List<Map<String, Object>> ownFrames(List<StackTraceElement> frames, int most) {
        List<Map<String, Object>> own = new ArrayList<>();
        for (StackTraceElement frame : frames) {
            String file = sources.fileOf(frame.getClassName());
            if (file == null || frame.getLineNumber() <= 0 || frame.getMethodName().startsWith("access$")) continue;
            own.add(Json.object("file", file, "line", frame.getLineNumber(), "name", nameOf(frame)));
        }
        if (own.size() > most) own.subList(2 * most / 3, own.size() - most / 3).clear();
        Collections.reverse(own);
        return own;
    }

    private static String nameOf(StackTraceElement frame) {
        String owner = frame.getClassName().replaceFirst(".*[.$](?=\\D)", "").replaceFirst("\\$.*", "");
        String name = frame.getMethodName().replaceFirst("^lambda\\$(.*)\\$\\d+$", "$1");
        return name.matches("<init>|<clinit>|new|static") ? owner : name;
    }

    private String phaseOf(List<StackTraceElement> frames, String otherwise) {
        for (int i = frames.size() - 1; i >= 0; i--) {
            StackTraceElement frame = frames.get(i);
            if (sources.fileOf(frame.getClassName()) == null) continue;
            if (frame.getMethodName().matches("<init>|<clinit>|setUp")) return "setup";
            if (frame.getMethodName().equals("tearDown")) return "teardown";
            String marks = annotationsOf(frame);
            return marks.contains(".Before") ? "setup" : marks.contains(".After") ? "teardown" : otherwise;
        }
        return otherwise;
    }

    private static String annotationsOf(StackTraceElement frame) {
        StringBuilder names = new StringBuilder();
        try {
            ClassLoader loader = Thread.currentThread().getContextClassLoader();
            for (Method method : Class.forName(frame.getClassName(), false, loader).getDeclaredMethods()) {
                if (!method.getName().equals(frame.getMethodName())) continue;
                for (Annotation each : method.getAnnotations()) names.append(each.annotationType().getName());
            }
        } catch (ClassNotFoundException | LinkageError unreadable) {
            return "";
        }
        return names.toString();
    }

    /** The error, then what caused it: the fault is often where the first one arose. */
    private static List<Throwable> chainOf(Throwable error) {
        List<Throwable> chain = new ArrayList<>();
        for (Throwable link = error; link != null && chain.size() < 6 && !chain.contains(link); ) {
            chain.add(link);
            boolean grouped = link.getClass().getName().contains("Multiple") && link.getSuppressed().length > 0;
            link = grouped ? link.getSuppressed()[0] : link.getCause();
        }
        return chain;
    }

    private static String messageOf(Throwable error) {
        try {
            // A survey has to arrive whole.
            if (String.valueOf(error.getMessage()).startsWith("Inquest saw ")) return error.getMessage();
            return error.getMessage() == null ? "" : Show.shorten(error.getMessage().trim(), LONGEST_MESSAGE);
        } catch (RuntimeException | Error unreadable) {
            return "";
        }
    }
}
