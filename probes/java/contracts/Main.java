package inquest.contracts;

import inquest.common.Channel;
import inquest.common.Json;
import java.util.List;
import java.util.Map;

/** Calls documented methods with the inputs that the engine chose. See engine/languages/contract-checks.ts. */
public final class Main {
    private Project project;
    private Conditions conditions;

    public static void main(String[] arguments) {
        System.setProperty("java.awt.headless", "true");
        Channel channel = new Channel();
        Main main = new Main();
        while (true) {
            Map<String, Object> request = channel.receive();
            try {
                channel.send(main.answer(request));
            } catch (Refusal refusal) {
                channel.send(Json.object("refused", refusal.getMessage()));
            } catch (Exception | LinkageError error) {
                channel.send(Json.object("refused", "its class could not be read (" + error + ")"));
            }
        }
    }

    private Object answer(Map<String, Object> request) throws Exception {
        List<String> classpath = Json.get(request, "classpath");
        if (project == null || !project.classpath.equals(classpath)) project = new Project(classpath);
        if (conditions == null) conditions = new Conditions();
        Scope scope = new Scope(Json.get(request, "package"), Json.get(request, "imports"));
        switch (Json.<String>get(request, "command")) {
            case "describe":
                return new Target(project, scope, Json.get(request, "target")).describe();
            case "recipes":
                return new Recipes(project, scope).of(Json.get(request, "name"));
            case "compile":
                return Json.object("compiles", conditions.compiles(project, scope, Json.get(request, "statements")));
            default:
                if (Json.<Boolean>get(request, "afresh")) project = new Project(classpath);
                Target target = new Target(project, scope, Json.get(request, "target"));
                Conditions.Compiled compiled = conditions.compile(project, scope, target, request);
                return Json.object("results", new Calls(project, target, compiled).make(Json.get(request, "calls")));
        }
    }
}
