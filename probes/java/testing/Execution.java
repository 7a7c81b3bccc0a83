package inquest.testing;

import inquest.hooks.Coverage;
import inquest.hooks.Evaluations;
import inquest.hooks.Premain;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Turns JUnit's events into results. Subclasses say what is recorded, and when to stop. */
abstract class Execution implements TestExecutionListener {
    private static final double MOST_WARMING_SECONDS = 10;
    private static final double QUIET_SECONDS = 0.5;

    /** A container, test or invocation that has started. */
    static final class Running {
        final long since = System.nanoTime();
        String id;
        TestCase test;
        Recording recording;
        boolean reported;
    }

    final Catalogue catalogue;
    final Failures failures;
    private final Deque<Running> running = new ArrayDeque<>();
    private final List<TestCase> pending = new ArrayList<>();
    private TestCase latest;
    private Map<String, Object> timeout;
    /** JUnit cannot be told to stop, so the tests that are left die at their first line, unreported. */
    private volatile boolean abandoned;

    Execution(Catalogue catalogue, Sources sources) {
        this.catalogue = catalogue;
        this.failures = new Failures(sources);
    }

    abstract void onStart(String testId);

    abstract void onResult(Map<String, Object> result, Recording recording);

    /** Asked before each test, and before each invocation. */
    abstract boolean mayStart(boolean invocation);

    /** JUnit runs what it is given in its own order. `ids` keep theirs, beyond the first few of each batch. */
    final void execute(List<String> ids, int freeOrder) {
        List<DiscoverySelector> batch = new ArrayList<>();
        for (int i = 0; i < ids.size() && mayStart(false); i++) {
            TestCase test = catalogue.named(ids.get(i));
            batch.add(catalogue.selectorOf(ids.get(i)));
            if (!pending.contains(test)) pending.add(test);
            if (i + 1 < ids.size()
                    && (batch.size() < freeOrder || catalogue.named(ids.get(i + 1)).place >= test.place)) continue;
            catalogue.launcher.execute(Catalogue.request(batch), this);
            batch = new ArrayList<>();
            pending.clear();
        }
    }

    @Override
    public synchronized void testPlanExecutionStarted(TestPlan plan) {
        onStart(pending.get(0).id);
    }

    @Override
    public synchronized void executionStarted(TestIdentifier node) {
        Running outer = running.peek();
        Running own = new Running();
        own.test = catalogue.of(node);
        if (own.test != null) {
            own.id = own.test.id;
        } else if (outer != null && outer.test != null) {
            String label = node.getUniqueId().replaceFirst("(?s).*/\\[[^:]*:#?([^(/]*).*]$", "$1");
            own.test = outer.test;
            own.id = outer.id + (outer.id.equals(outer.test.id) ? " [" : "[") + label + "]";
        }
        if (outer != null) outer.recording.collect();
        own.recording = new Recording(outer == null ? null : outer.recording);
        running.push(own);
        if (own.test == null) return;
        if (!mayStart(!own.id.equals(own.test.id))) abandon();
        if (abandoned) return;
        latest = own.test;
        Coverage.expect(own.test.className, own.test.methodName);
        onStart(own.test.id);
    }

    @Override
    public synchronized void executionSkipped(TestIdentifier node, String reason) {
        for (TestCase test : takePending(node)) report(skipped(test.id, test, reason), null);
    }

    @Override
    public synchronized void executionFinished(TestIdentifier node, TestExecutionResult outcome) {
        Running own = running.pop();
        own.recording.collect();
        Coverage.expect("", "");
        if (!abandoned) Coverage.stopping = false;
        Thread.interrupted();
        boolean passed = outcome.getStatus() == TestExecutionResult.Status.SUCCESSFUL && timeout == null;
        List<TestCase> unreached = own.test == null || own.id.equals(own.test.id) ? takePending(node) : List.of();
        if (own.test != null) {
            // A test with invocations has no result of its own, unless it fails outside them.
            if (node.isTest() || !passed || !own.reported) finish(own.id, own.test, own, outcome, "call");
            if (running.peek() != null) running.peek().reported = true;
        } else if (!passed) {
            for (TestCase test : unreached) finish(test.id, test, own, outcome, "setup");
            if (unreached.isEmpty() && latest != null) {
                finish(latest.id + " (after all)", latest, own, outcome, "teardown");
            }
        }
        timeout = null;
    }

    private void finish(String id, TestCase test, Running own, TestExecutionResult outcome, String phase) {
        Throwable error = outcome.getThrowable().orElse(null);
        if (outcome.getStatus() == TestExecutionResult.Status.ABORTED && timeout == null) {
            report(skipped(id, test, error == null ? null : error.getMessage()), null);
            return;
        }
        Object failure = timeout != null ? timeout : error == null ? null : failures.of(error, phase);
        Map<String, Object> result =
                Results.of(id, test.id, failure == null ? "passed" : "failed", secondsSince(own.since));
        if (failure != null) result.put("failure", failure);
        if (test.runsAlone(id)) result.put("runsAlone", true);
        if (timeout != null) result.put("tracing", "cut-short");
        report(result, own.recording);
    }

    private static Map<String, Object> skipped(String id, TestCase test, String reason) {
        Map<String, Object> result = Results.of(id, test.id, "skipped", 0);
        result.put("skipReason", reason == null ? "" : reason);
        return result;
    }

    private void report(Map<String, Object> result, Recording recording) {
        Evaluations.moveTo(result);
        if (!abandoned) onResult(result, recording);
    }

    /** The selected tests at or under a node that have no result yet. */
    private List<TestCase> takePending(TestIdentifier node) {
        List<TestCase> under = new ArrayList<>();
        for (TestCase test : pending) {
            if ((test.uniqueId + "/").startsWith(node.getUniqueId() + "/")) under.add(test);
        }
        pending.removeAll(under);
        return under;
    }

    final synchronized void abandon() {
        abandoned = true;
        Coverage.stopping = true;
    }

    /** Makes what is running fail as a timeout, at its next line or wait. */
    final synchronized void interrupt(Thread worker, String message) {
        timeout = failures.timeout(List.of(worker.getStackTrace()), message);
        Coverage.stopping = true;
        worker.interrupt();
    }

    /** Reports the timeout of a test that would not stop. */
    final synchronized void giveUp() {
        Running own = running.peek();
        TestCase test = own != null && own.test != null ? own.test : pending.isEmpty() ? latest : pending.get(0);
        if (own == null || test == null || timeout == null) return;
        own.recording.collect();
        finish(own.id == null ? test.id : own.id, test, own, TestExecutionResult.successful(), "call");
    }

    /** Starts the thread that runs the tests, under the name that a build would give it. */
    static Thread startWorker(ClassLoader loader, Runnable work) {
        Coverage.stopping = false;
        Thread worker = new Thread(work, "main");
        worker.setContextClassLoader(loader);
        worker.start();
        return worker;
    }

    /** Whichever test comes first in a JVM pays for loading its libraries, which is no sign that it hangs. */
    static boolean isWarmingUp(double overrun) {
        return overrun < MOST_WARMING_SECONDS && secondsSince(Premain.instrumenter.latestLoad()) < QUIET_SECONDS;
    }

    static double secondsSince(long nanoTime) {
        return (System.nanoTime() - nanoTime) / 1e9;
    }
}
