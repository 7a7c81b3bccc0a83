package inquest.testing;

import inquest.common.Json;
import inquest.hooks.Call;
import inquest.hooks.Children;
import inquest.hooks.Coverage;
import inquest.hooks.Unit;
import inquest.hooks.Values;
import inquest.hooks.Watch;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** What the hooks saw during one test, or during the fixtures that a class's tests share. */
final class Recording {
    /** The test, a class that it uses, that class's initializer, and then the function. */
    private static final int DEPTH_AT_LOAD = 3;

    private static final class Reach {
        int calls;
        int depth = Integer.MAX_VALUE;
        final Map<Integer, Integer> firstFrom = new LinkedHashMap<>();
        final Set<Integer> testLines = new TreeSet<>();
    }

    private final Map<Unit, Reach> reached = new LinkedHashMap<>();
    private final Recording shared;

    Recording(Recording shared) {
        this.shared = shared;
    }

    /** Takes over what has run since the hooks were last asked. */
    void collect() {
        Coverage.drain(this::add);
        Children.take().forEach(this::add);
    }

    private void add(Unit unit) {
        Reach reach = reached.computeIfAbsent(unit, absent -> new Reach());
        reach.calls += unit.calls;
        reach.depth = Math.min(reach.depth, unit.depth);
        reach.testLines.addAll(unit.testLines);
        for (int i = 0; i < unit.lines.length; i++) {
            if (unit.firstFrom[i] > 0) reach.firstFrom.putIfAbsent(unit.lines[i], unit.firstFrom[i] - 1);
        }
    }

    List<Object> describeCoverage() {
        Map<Unit, Reach> all = new LinkedHashMap<>();
        for (Recording each = this; each != null; each = each.shared) {
            each.reached.forEach((unit, reach) -> {
                Reach sum = all.computeIfAbsent(unit, absent -> new Reach());
                sum.calls += reach.calls;
                sum.depth = Math.min(sum.depth, reach.depth);
                sum.testLines.addAll(reach.testLines);
                sum.firstFrom.putAll(reach.firstFrom);
            });
        }
        for (Unit unit : Coverage.ranAtLoad()) {
            Reach sum = all.computeIfAbsent(unit, absent -> new Reach());
            if (sum.testLines.isEmpty()) sum.testLines.add(0);
            sum.depth = Math.min(sum.depth, DEPTH_AT_LOAD);
            for (int i = 0; i < unit.lines.length; i++) {
                if (unit.ranAtLoad[i]) sum.firstFrom.putIfAbsent(unit.lines[i], 0);
            }
        }
        List<Object> pieces = new ArrayList<>();
        List<Object> lambdas = new ArrayList<>();
        all.forEach((unit, reach) -> (unit.name.startsWith("lambda$") ? lambdas : pieces).add(Json.object(
                "file", unit.file, "line", unit.line, "topLevel", unit.name.equals("<clinit>"),
                "calls", Math.max(1, reach.calls), "depth", reach.depth, "lines", reach.firstFrom.keySet(),
                "firstFrom", reach.firstFrom.values(), "testLines", reach.testLines)));
        pieces.addAll(lambdas);
        return pieces;
    }

    /** The recorded calls of each watched function. They are then forgotten. */
    static List<Object> takeCalls() {
        List<Object> byWatch = new ArrayList<>();
        for (Watch watch : Values.watches) {
            List<Object> calls = new ArrayList<>();
            for (Call call : watch.take()) calls.add(describe(call));
            byWatch.add(calls);
        }
        return byWatch;
    }

    private static Object describe(Call call) {
        synchronized (call) {
            call.settle();
            List<Object> arguments = new ArrayList<>();
            List<Object> locals = new ArrayList<>();
            call.arguments.forEach((name, text) ->
                    arguments.add(Json.object("name", name, "value", text, "line", call.firstLine)));
            call.locals.forEach((name, local) ->
                    locals.add(Json.object("name", name, "value", local.text, "line", local.line)));
            return Json.object("arguments", arguments, "locals", locals, "lines", new ArrayList<>(call.lines),
                    "exit", Json.object("kind", call.exitKind, "value", call.exitValue, "line", call.line));
        }
    }
}
