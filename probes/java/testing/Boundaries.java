package inquest.testing;

import inquest.common.Json;
import inquest.hooks.Boundary;
import inquest.hooks.Trace;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;

/** Records what crosses the boundary of some methods in each test. See engine/languages/recording.ts. */
final class Boundaries {
    private final Map<String, Object> facts;
    private final Map<String, Map<String, Object>> variations;
    private final Trace.Layout layout;

    Boundaries(Map<String, Object> command) {
        facts = Json.get(command, "recording");
        variations = command.containsKey("variations") ? Json.get(command, "variations") : Map.of();
        layout = new Trace.Layout(Json.get(facts, "fileName"), Json.get(facts, "statements"));
    }

    /** What a class's fixtures have called so far belongs to no test. */
    void start(String id) {
        if (Boundary.log != null) Boundary.log.close();
        Trace.current = new Trace(layout);
        Boundary.log = new Boundary.Log(
                variations.get(id),
                new HashSet<>(Json.<List<String>>get(facts, "commands")),
                Json.get(facts, "isTraced"));
    }

    /** Null if no test has started since last time. */
    Map<String, Object> take() {
        Boundary.Log log = Boundary.log;
        if (log == null) return null;
        Boundary.log = null;
        log.close();
        Trace trace = Trace.current;
        List<Integer> completed = trace.statements(true);
        List<Integer> ways = trace.ways();
        List<Object> goals = new ArrayList<>();
        for (Map<String, Object> goal : Json.<List<Map<String, Object>>>get(facts, "goals")) {
            double[] sides = trace.closest.get(number(goal, "site"));
            boolean isMet = completed.contains(number(goal, "statement"))
                    || ways.contains(number(goal, "way"))
                    || (sides != null && sides[0] == sides[1]);
            goals.add(Json.object("line", goal.get("line"), "isMet", isMet));
        }
        List<Object> compared = new ArrayList<>();
        for (Map<String, Object> goal : Json.<List<Map<String, Object>>>get(facts, "goals")) {
            double[] sides = trace.closest.get(number(goal, "site"));
            if (sides != null) compared.add(List.of(sides[0], sides[1]));
        }
        for (Map<String, Object> call : log.calls) {
            if (call.containsKey("notes")) call.put("steps", stepsOf(call));
            call.remove("notes");
        }
        return Json.object("calls", log.calls, "goals", goals, "compared", compared);
    }

    private static int number(Map<String, Object> goal, String name) {
        return ((Double) goal.getOrDefault(name, -1.0)).intValue();
    }

    /** A statement is done once another starts, or once the call returns. */
    private List<Object> stepsOf(Map<String, Object> call) {
        List<Object> steps = new ArrayList<>();
        int open = -1;
        int last = -1;
        for (Trace.Note note : Json.<List<Trace.Note>>get(call, "notes")) {
            boolean starts = note.kind.equals("start");
            if (starts && open >= 0) steps.add(step(open, "done", "", null));
            if (starts) open = -1;
            if (!layout.is(note.statement, "selected")) continue;
            if (starts) open = note.statement;
            if (starts && (layout.is(open, "returns") || layout.is(open, "throws"))) last = open;
            steps.add(step(note.statement, note.kind, starts ? String.valueOf(note.statement) : note.name, note.value));
        }
        boolean hasReturned = call.get("ending").equals("returned");
        if (hasReturned && layout.is(last, "returns"))
            steps.add(step(last, "value", "return", (String) call.get("shown")));
        else if (open >= 0 && (hasReturned || layout.is(open, "throws")))
            steps.add(step(open, "done", hasReturned ? "" : "raise", null));
        return steps;
    }

    private Object step(int statement, String kind, String name, String value) {
        return Json.object("line", layout.lineOf(statement), "kind", kind, "name", name, "value", value);
    }
}
