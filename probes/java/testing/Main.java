package inquest.testing;

import inquest.common.Channel;
import inquest.common.Json;
import inquest.hooks.Children;
import inquest.hooks.Guard;
import inquest.hooks.Premain;
import java.io.File;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Lists the tests of some files, then runs those that Inquest picks. engine/languages/probe-session.ts listens. */
public final class Main {
    private final Channel channel = new Channel();
    private final Map<String, Object> request = channel.receive();
    private final Sources sources = new Sources(Json.get(request, "index"));

    public static void main(String[] args) throws Exception {
        // The guard lets a thread of this name end the process.
        Thread.currentThread().setName("inquest-main");
        new Main().serve();
    }

    private void serve() throws Exception {
        if (Premain.instrumenter == null) throw new IllegalStateException("Inquest's agent did not start.");
        Premain.instrumenter.observe(sources.byClass);
        Children.follow(Json.get(request, "childFlags"), sources.byClass);
        Runtime.getRuntime().addShutdownHook(new Thread(this::printExit));
        channel.send(Json.object("event", "hello", "version", System.getProperty("java.version")));

        Catalogue catalogue = new Catalogue(sources, Json.get(request, "excludedTags"));
        for (String file : Json.<List<String>>get(request, "files")) {
            channel.send(Json.object("event", "started", "id", file));
            try {
                catalogue.discover(file);
            } catch (RuntimeException | ReflectiveOperationException | LinkageError error) {
                Map<String, Object> result = Results.of(file, file, "failed", 0);
                result.put("failure", new Failures(sources).atLoad(error));
                channel.send(Json.object("event", "result", "result", result));
            }
            channel.send(Json.object("event", "finished"));
        }
        channel.send(Json.object("event", "tests", "framework", request.get("framework"), "tests", catalogue.describe(),
                "installedCopies", List.of()));
        sendDone();

        Trials trials = new Trials(catalogue, sources);
        while (true) {
            Map<String, Object> command = channel.receive();
            if (command.get("command").equals("trial")) {
                channel.send(Json.object("event", "trial", "trial", trials.run(command)));
            } else {
                new Run(channel, catalogue, sources, command).carryOut(trials.loaderFor(Json.get(command, "recording")));
                sendDone();
            }
        }
    }

    private void sendDone() throws Exception {
        List<String> loaded = new ArrayList<>();
        boolean reachedOthers = false;
        for (String source : Json.<List<String>>get(request, "recompiled")) reachedOthers |= cameFromLayer(source);
        for (String source : Json.<List<String>>get(request, "overlaid")) {
            // A class of constants never loads: the compiler copies them into the classes that use them.
            boolean copied = reachedOthers && Premain.instrumenter.originOf(source) == null;
            if (copied || cameFromLayer(source)) loaded.add(source);
        }
        channel.send(Json.object("event", "done", "loaded", loaded, "refused", Guard.refused()));
    }

    private boolean cameFromLayer(String source) throws Exception {
        URL origin = Premain.instrumenter.originOf(source);
        boolean fromDisk = origin != null && origin.getProtocol().equals("file");
        return fromDisk && new File(origin.toURI()).equals(new File(Json.<String>get(request, "layer")));
    }

    /** Says where the user's code called `System.exit`. */
    private void printExit() {
        for (StackTraceElement[] stack : Thread.getAllStackTraces().values()) {
            for (StackTraceElement frame : stack) {
                if (!frame.getClassName().equals("java.lang.Runtime") || !frame.getMethodName().equals("exit")) {
                    continue;
                }
                for (Map<String, Object> own : new Failures(sources).ownFrames(List.of(stack), 20)) {
                    channel.print("\nExit from " + own.get("name") + " at " + own.get("file") + ":" + own.get("line"));
                }
            }
        }
    }
}
