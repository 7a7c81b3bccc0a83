package inquest.running;

import inquest.common.Json;
import inquest.hooks.Coverage;
import inquest.hooks.Guard;
import inquest.hooks.Show;
import inquest.hooks.Trace;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Says how a run that threw has ended, and whether the code meant it to. */
final class Ending {
    /** What may keep an index within bounds. */
    private static final Map<String, Object> LONGER = Json.object(
            "blamed",
            List.of("list", "str"),
            "wanted",
            List.of(
                    Json.object("kind", "list", "length", 16), Json.object("kind", "list", "length", 64),
                    Json.object("kind", "str", "value", "abcdefghijklmnop"), Json.object("kind", "int", "value", 0)));

    private final Run run;
    private final Trace trace;
    private final Map<String, Object> observation;

    Ending(Run run, Trace trace, Map<String, Object> observation) {
        this.run = run;
        this.trace = trace;
        this.observation = observation;
    }

    void note(Throwable error, int headerLine) {
        List<Integer> path = trace.pathOf(error);
        int line = trace.layout.lineOf(path.isEmpty() ? trace.latest : path.get(0));
        observation.remove("detail");
        observation.put("line", line == 0 ? headerLine : line);
        if (Run.isStop(error) || error instanceof InterruptedException) {
            boolean isLate = Coverage.stopping;
            observation.putAll(Json.object(
                    "outcome",
                    "timed-out",
                    isLate ? "outOfTime" : "outOfSteps",
                    true,
                    "detail",
                    isLate ? "it was still running when its time was up" : "it was still looping when it was stopped"));
        } else if (error instanceof Guard.Exit) {
            observation.putAll(Json.object(
                    "outcome", "exited", "detail", error.getMessage().replaceAll(".* ", "status ")));
        } else if (error instanceof StackOverflowError || error instanceof OutOfMemoryError) {
            observation.put("outcome", error instanceof StackOverflowError ? "recursion" : "out-of-memory");
            trace.spoil(error, path.size());
        } else {
            trace.spoil(error, path.size());
            noteRaised(error, path);
        }
    }

    private void noteRaised(Throwable error, List<Integer> path) {
        // Every caller would meet a class that no longer loads, or a method that takes other arguments.
        boolean isBroken = error instanceof LinkageError || error instanceof NoSuchMethodException;
        boolean isUnreal = error instanceof Made.Unconstructed || (!trace.isListening && !isBroken);
        boolean hasNull = run.chooser.made.values().stream()
                .anyMatch(each -> each.get("value").equals(Chooser.NONE)
                        && !each.get("key").toString().contains("?"));
        boolean isDeliberate = !isUnreal
                && trace.isListening
                && error != run.intended
                && !(error instanceof SecurityException)
                && trace.isDeliberate(error);
        boolean isMisfit = !isDeliberate
                && (error instanceof ClassCastException || (error instanceof NullPointerException && hasNull));
        Throwable shown =
                error instanceof ExceptionInInitializerError && error.getCause() != null ? error.getCause() : error;
        if (isUnreal && !(error instanceof Made.Unconstructed))
            shown = new Made.Unconstructed("setting it up raises " + Show.of(shown));
        observation.put("outcome", "raised");
        observation.put(
                "exception",
                Json.object(
                        "type",
                        Show.nameOf(shown.getClass()),
                        "message",
                        Show.shorten(shown.getMessage() == null ? "" : shown.getMessage(), 2000),
                        "deliberate",
                        isDeliberate,
                        "origin",
                        isUnreal ? "stand-in" : error == run.intended ? "intended" : isMisfit ? "misfit" : null,
                        "callingLines",
                        path.stream().map(trace.layout::lineOf).collect(Collectors.toList())));
        if (error instanceof IndexOutOfBoundsException) observation.put("advice", LONGER);
        if (isMisfit) observation.put("advice", Json.object("blamed", List.of("none"), "wanted", List.of()));
    }
}
