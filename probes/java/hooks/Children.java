package inquest.hooks;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Follows a test into the JVMs that it starts. Each leaves what it reached in a file as it ends. */
public final class Children {
    private static final String FOLDER = "inquest.children";
    private static final String SOURCES = "sources";
    private static List<String> agentFlags = List.of();
    private static Map<String, String> sources = Map.of();
    private static volatile Path folder;

    /** From now on, a child that starts while coverage is recorded gets these flags. */
    public static void follow(List<String> flags, Map<String, String> classSources) {
        agentFlags = flags;
        sources = classSources;
    }

    /** The JDK calls this with each command that it is about to start. */
    public static synchronized String[] command(String[] given) throws IOException {
        if (!Coverage.recording || agentFlags.isEmpty() || given.length == 0 || !isThisJava(given[0])) return given;
        if (folder == null) {
            folder = Files.createTempDirectory("children");
            List<String> lines = new ArrayList<>();
            sources.forEach((name, file) -> lines.add(name + "\t" + file));
            Files.write(folder.resolve(SOURCES), lines);
        }
        List<String> command = new ArrayList<>(Arrays.asList(given));
        command.addAll(1, agentFlags);
        command.add(1, "-D" + FOLDER + "=" + folder);
        return command.toArray(new String[0]);
    }

    /** An older JVM could not load the agent. */
    private static boolean isThisJava(String program) throws IOException {
        File own = new File(System.getProperty("java.home"), "bin").getCanonicalFile();
        boolean isBare = new File(program).getParent() == null;
        for (String place :
                isBare ? System.getenv().getOrDefault("PATH", "").split(File.pathSeparator) : new String[] {null}) {
            File file = new File(place, program).getCanonicalFile();
            if (file.isFile())
                return own.equals(file.getParentFile()) && file.getName().matches("java(\\.exe)?");
        }
        return false;
    }

    /** In a child: starts to record. */
    static void traceThisChild() throws IOException {
        String given = System.clearProperty(FOLDER);
        if (given == null) return;
        Path shared = Path.of(given);
        Map<String, String> classSources = new HashMap<>();
        for (String line : Files.readAllLines(shared.resolve(SOURCES))) {
            classSources.put(line.substring(0, line.indexOf('\t')), line.substring(line.indexOf('\t') + 1));
        }
        Premain.instrumenter.observe(classSources);
        Coverage.recording = true;
        Runtime.getRuntime().addShutdownHook(new Thread(() -> leave(shared)));
    }

    private static void leave(Path shared) {
        List<String> lines = new ArrayList<>();
        Coverage.drain(unit -> {
            StringJoiner ran = new StringJoiner(",");
            for (int i = 0; i < unit.lines.length; i++) {
                if (unit.firstFrom[i] > 0) ran.add(String.valueOf(unit.lines[i]));
            }
            if (ran.length() == 0) return;
            lines.add(String.join(
                    "\t", unit.className, unit.name, "" + unit.line, ran.toString(), "" + unit.calls, "" + unit.depth));
        });
        try {
            Path draft = Files.write(
                    shared.resolve("draft-" + ProcessHandle.current().pid()), lines);
            Files.move(draft, shared.resolve(ProcessHandle.current().pid() + ".reached"));
        } catch (IOException outlivedTheSession) {
            return;
        }
    }

    /** What the children that have ended since last time reached. It is not known for which line of the test. */
    public static synchronized List<Unit> take() {
        List<Unit> reached = new ArrayList<>();
        File[] files = folder == null ? null : folder.toFile().listFiles((parent, name) -> name.endsWith(".reached"));
        for (File file : files == null ? new File[0] : files) {
            try {
                for (String line : Files.readAllLines(file.toPath())) reached.add(unitOf(line.split("\t")));
                Files.delete(file.toPath());
            } catch (IOException removedByTheTest) {
                continue;
            }
        }
        return reached;
    }

    private static Unit unitOf(String[] fields) {
        int[] lines =
                Arrays.stream(fields[3].split(",")).mapToInt(Integer::parseInt).toArray();
        Unit unit = new Unit(
                sources.get(fields[0].replace('.', '/')), fields[0], fields[1], Integer.parseInt(fields[2]), lines);
        Arrays.fill(unit.firstFrom, 2);
        unit.testLines.add(1);
        unit.calls = Integer.parseInt(fields[4]);
        unit.depth = Integer.parseInt(fields[5]) + 1;
        return unit;
    }
}
