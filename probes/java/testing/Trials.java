package inquest.testing;

import inquest.common.Json;
import inquest.hooks.Coverage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Screens edits. Each trial loads the project's classes afresh, while JUnit and the libraries stay warm. */
final class Trials {
    private static final int GRACE_MILLISECONDS = 1000;

    private final Catalogue catalogue;
    private final Sources sources;
    private final Map<String, byte[]> unedited = new ConcurrentHashMap<>();
    private Object loading;
    private ClassLoader recorded;

    Trials(Catalogue catalogue, Sources sources) {
        this.catalogue = catalogue;
        this.sources = sources;
    }

    /** A recorded file comes in a loading of its own, so the JVM stays warm when its text changes. */
    ClassLoader loaderFor(Map<String, Object> recording) {
        if (recording == null) return ClassLoader.getSystemClassLoader();
        if (!recording.get("loading").equals(loading)) recorded = new TrialLoader(sources, unedited, Json.get(recording, "classes"));
        loading = recording.get("loading");
        return recorded;
    }

    Map<String, Object> run(Map<String, Object> command) throws InterruptedException {
        Trial trial = new Trial();
        Map<String, Object> overlay = Json.get(command, "overlay");
        ClassLoader loader = new TrialLoader(sources, unedited, Json.get(overlay, "classes"));
        Thread worker = Execution.startWorker(loader, () -> {
            trial.execute(Json.get(command, "ids"), 0);
            trial.completed = true;
        });
        worker.join(1 + (long) (1000 * Json.<Double>get(command, "seconds")));
        long due = System.nanoTime();
        while (worker.isAlive() && Execution.isWarmingUp(Execution.secondsSince(due))) worker.join(20);
        boolean late = worker.isAlive();
        if (late) {
            trial.abandon();
            worker.interrupt();
            worker.join(GRACE_MILLISECONDS);
        }
        // A thread that cannot be stopped would spoil every later trial, so Inquest starts another process.
        if (worker.isAlive()) Runtime.getRuntime().halt(0);
        Coverage.stopping = false;
        if (late) return Json.object("status", "timed-out");
        if (trial.crashed || !trial.completed) return Json.object("status", "crashed");
        return Json.object("status", "ran", "results", trial.results);
    }

    private final class Trial extends Execution {
        final List<Object> results = new ArrayList<>();
        boolean failed;
        boolean crashed;
        volatile boolean completed;

        Trial() {
            super(Trials.this.catalogue, sources);
        }

        @Override
        boolean mayStart(boolean invocation) {
            return invocation || !failed;
        }

        @Override
        void onStart(String testId) {
            // Inquest hears nothing of a trial until it is over.
        }

        @Override
        void onResult(Map<String, Object> result, Recording recording) {
            Map<String, Object> failure = Json.get(result, "failure");
            failed |= failure != null;
            crashed |= failure != null && failure.get("kind").equals("crash");
            results.add(result);
        }
    }
}
