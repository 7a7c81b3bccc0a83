package inquest.testing;

import inquest.common.Channel;
import inquest.common.Json;
import inquest.hooks.Coverage;
import inquest.hooks.Premain;
import inquest.hooks.Steps;
import inquest.hooks.Warnings;
import inquest.hooks.Watch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs tests in the process's own classes, records them, and stops those that hang. */
final class Run extends Execution {
    private static final double GRACE_SECONDS = 2;
    /** Each batch pays for JUnit's discovery and a class's fixtures, so under a budget the order is only rough. */
    private static final int BATCH_UNDER_BUDGET = 30;

    private final Channel channel;
    private final Map<String, Object> command;
    private final String record;
    private final Double budget;
    private final long since = System.nanoTime();
    private volatile long latestEvent = since;
    private volatile boolean interrupted;
    private boolean hung;
    /** Null unless they are recorded. */
    private final Boundaries boundaries;

    Run(Channel channel, Catalogue catalogue, Sources sources, Map<String, Object> command) {
        super(catalogue, sources);
        this.channel = channel;
        this.command = command;
        this.record = Json.get(command, "record");
        this.budget = Json.get(command, "budgetSeconds");
        this.boundaries = record.equals("boundaries") ? new Boundaries(command) : null;
    }

    void carryOut(ClassLoader loader) throws Exception {
        Premain.instrumenter.watch(watches());
        Premain.instrumenter.recordSteps(record.equals("steps"));
        if (record.equals("steps")) Warnings.listen();
        Coverage.drain(unit -> {});
        Coverage.recording = record.equals("coverage");
        double limit = Json.<Double>get(command, "testSeconds");
        List<String> ids = Json.get(command, "ids");
        Thread worker = startWorker(loader, () -> execute(ids, budget == null ? 0 : BATCH_UNDER_BUDGET));
        for (worker.join(20); worker.isAlive(); worker.join(20)) {
            double overrun = secondsSince(latestEvent) - limit;
            if (overrun > 0 && !interrupted && !isWarmingUp(overrun)) {
                interrupted = true;
                latestEvent = System.nanoTime();
                interrupt(worker, "still running after " + Double.toString(limit).replaceFirst("\\.0$", "") + " s");
            } else if (interrupted && secondsSince(latestEvent) > GRACE_SECONDS) {
                giveUp();
                channel.send(Json.object("event", "finished"));
                Runtime.getRuntime().halt(0);
            }
        }
        Coverage.stopping = false;
        Coverage.recording = false;
        channel.send(Json.object("event", "finished"));
    }

    private List<Watch> watches() {
        List<Watch> watches = new ArrayList<>();
        List<Map<String, Object>> wanted = record.equals("values") ? Json.get(command, "watch") : null;
        for (Map<String, Object> each : wanted == null ? List.<Map<String, Object>>of() : wanted) {
            watches.add(new Watch(Json.get(each, "file"), Json.get(each, "name"),
                    whole(each, "startLine"), whole(each, "endLine"), whole(each, "calls")));
        }
        return watches;
    }

    private static int whole(Map<String, Object> object, String name) {
        return Json.<Double>get(object, name).intValue();
    }

    @Override
    boolean mayStart(boolean invocation) {
        return budget == null ? !hung : secondsSince(since) < budget;
    }

    @Override
    void onStart(String testId) {
        latestEvent = System.nanoTime();
        interrupted = false;
        channel.markOutput();
        Map<String, Object> window = Json.get(command, "window");
        if (window != null) Steps.begin(whole(window, "skip"), whole(window, "most"));
        if (boundaries != null) boundaries.start(testId);
        channel.send(Json.object("event", "started", "id", testId));
    }

    @Override
    void onResult(Map<String, Object> result, Recording recording) {
        hung |= interrupted;
        latestEvent = System.nanoTime();
        interrupted = false;
        if (recording != null && record.equals("coverage")) result.put("reached", recording.describeCoverage());
        if (record.equals("values")) result.put("calls", Recording.takeCalls());
        if (record.equals("steps") && result.containsKey("failure")) result.put("steps", Steps.describe());
        Map<String, Object> recorded = boundaries == null ? null : boundaries.take();
        if (recorded != null) result.put("recorded", recorded);
        channel.send(Json.object("event", "result", "result", result));
        channel.send(Json.object("event", "finished"));
    }
}
