package inquest.hooks;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** One recorded call of a watched function. */
public final class Call {
    private static final int MOST_VARIABLES = 20;

    public static final class Variable {
        public String text;
        public int line;
        Object value;
    }

    public final int firstLine;
    public final Map<String, String> arguments = new LinkedHashMap<>();
    public final Map<String, Variable> locals = new LinkedHashMap<>();
    public final Set<Integer> lines = new TreeSet<>();
    public int line;
    public String exitKind = "running";
    public String exitValue = "";

    final Watch watch;

    Call(Watch watch, int firstLine) {
        this.watch = watch;
        this.firstLine = firstLine;
        this.line = firstLine;
    }

    synchronized void reach(int line) {
        this.line = line;
        lines.add(line);
    }

    synchronized boolean holds(String name, Object value) {
        return locals.containsKey(name) && locals.get(name).value == value;
    }

    synchronized void assign(String name, Object value) {
        if (!locals.containsKey(name) && locals.size() >= MOST_VARIABLES + arguments.size()) return;
        if (!locals.containsKey(name)) locals.put(name, new Variable());
        locals.get(name).value = value;
        locals.get(name).line = line;
    }

    /** Turns the variables into text as they now are, and lets go of the objects. Unchanged arguments are dropped. */
    public synchronized void settle() {
        for (String name : locals.keySet().toArray(new String[0])) {
            Variable variable = locals.get(name);
            if (variable.text != null) continue;
            variable.text = Show.of(variable.value);
            variable.value = null;
            if (variable.text.equals(arguments.get(name))) locals.remove(name);
            // An argument that was changed in place has its new value only by the end.
            else if (arguments.containsKey(name) && variable.line == firstLine) variable.line = line;
        }
    }
}
