package inquest.running;

import inquest.common.Channel;
import inquest.common.Json;
import inquest.hooks.Coverage;
import inquest.hooks.Trace;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs the plans that the engine sends on versions that it has compiled. engine/languages/probe-runner.ts listens. */
public final class Main {
    private static final int TICK_MILLIS = 25;
    /** Ticks for which a run may wait, may go on once it was told to stop, and may spend on loading classes. */
    private static final int MOST_IDLE_TICKS = 60;

    private static final int MOST_TICKS_TO_STOP = 60;
    private static final int MOST_LOADING_TICKS = 600;

    private final Channel channel = new Channel();
    private final Console console = new Console();
    private final List<Program> programs = new ArrayList<>();
    private Map<String, Map<String, Object>> offers;
    private List<String> libraryPaths;
    private ClassLoader libraries;
    private volatile int done;

    public static void main(String[] arguments) throws Exception {
        // The guard lets a thread of this name end the process.
        Thread.currentThread().setName("inquest-main");
        System.setProperty("java.awt.headless", "true");
        new Main().serve();
    }

    private void serve() throws Exception {
        channel.send(Json.object("event", "hello", "version", System.getProperty("java.version"), "reusable", true));
        while (true) {
            Map<String, Object> request = channel.receive();
            switch (Json.<String>get(request, "command")) {
                case "load":
                    load(request);
                    channel.send(Json.object(
                            "event", "loaded", "programs", List.of(), "slots", List.of(), "notices", List.of()));
                    break;
                case "offer":
                    offers = Json.get(request, "slots");
                    channel.send(Json.object("event", "ready", "unusable", List.of()));
                    break;
                case "run":
                    runAll(Json.get(request, "plans"));
                    break;
                default:
                    channel.send(Json.object("event", "unloaded"));
            }
        }
    }

    private void load(Map<String, Object> request) throws IOException {
        List<String> paths = Json.get(request, "libraries");
        if (!paths.equals(libraryPaths)) {
            List<URL> places = new ArrayList<>();
            for (String each : paths) places.add(new File(each).toURI().toURL());
            libraries = new URLClassLoader(places.toArray(new URL[0]), ClassLoader.getPlatformClassLoader());
            libraryPaths = paths;
        }
        programs.clear();
        for (Map<String, Object> each : Json.<List<Map<String, Object>>>get(request, "versions")) {
            programs.add(new Program(each, request, libraries, programs));
        }
    }

    private void runAll(List<Map<String, Object>> plans) throws InterruptedException {
        done = 0;
        Thread worker = new Thread(() -> plans.forEach(this::run), "main");
        worker.setDaemon(true);
        worker.start();
        while (worker.isAlive()) {
            int at = done;
            if (at < plans.size() && !endsInTime(worker, at, Json.<Double>get(plans.get(at), "seconds")))
                stop(worker, at);
        }
    }

    private void run(Map<String, Object> plan) {
        Coverage.stopping = false;
        Thread.interrupted();
        Program program = programs.get(Json.<Double>get(plan, "program").intValue());
        console.clear();
        console.settle();
        try {
            channel.send(Json.object(
                    "event",
                    "observed",
                    "observation",
                    new Run(program, plan, offers).carryOut(console),
                    "spent",
                    false));
        } catch (Throwable error) {
            String outcome = error instanceof OutOfMemoryError ? "out-of-memory" : "crashed";
            Object lost = Json.object(
                    "outcome",
                    outcome,
                    "detail",
                    error.toString(),
                    "completed",
                    List.of(),
                    "failed",
                    List.of(),
                    "choices",
                    List.of());
            channel.send(Json.object("event", "observed", "observation", lost, "spent", false));
        }
        done++;
    }

    /** Time is counted on the processor, and not while classes load, so that a busy or cold machine changes no outcome. */
    private boolean endsInTime(Thread worker, int at, double seconds) throws InterruptedException {
        long start = -1;
        long classes = -1;
        for (int tick = 0, idle = 0; idle < MOST_IDLE_TICKS; tick++) {
            worker.join(TICK_MILLIS);
            if (done != at || !worker.isAlive()) return true;
            long used = ManagementFactory.getThreadMXBean().getThreadCpuTime(worker.getId());
            long loaded = ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount();
            if (start < 0 || (loaded != classes && tick < MOST_LOADING_TICKS)) start = used;
            idle = worker.getState() == Thread.State.RUNNABLE || loaded != classes ? 0 : idle + 1;
            classes = loaded;
            if (used - start > seconds * 1e9) break;
        }
        return false;
    }

    private void stop(Thread worker, int at) throws InterruptedException {
        if (done != at) return;
        Coverage.stopping = true;
        Trace.current.stepsLeft = 0;
        worker.interrupt();
        for (int tick = 0; tick < MOST_TICKS_TO_STOP && done == at; tick++) worker.join(TICK_MILLIS);
        if (done != at) return;
        // It is stuck in code that has no marks.
        channel.send(Json.object(
                "event",
                "lost",
                "outcome",
                "timed-out",
                "detail",
                "it was still running when its time was up",
                "completed",
                Trace.current.statements(true),
                "isLast",
                true));
        Runtime.getRuntime().halt(0);
    }
}
