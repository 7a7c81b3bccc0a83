package inquest.hooks;

import java.util.TreeSet;

/** One compiled method, constructor, lambda or initializer, and what the current test has done with it. */
public final class Unit {
    public final String file;
    public final String className;
    public final String name;
    /** The line by which Inquest knows it. */
    public final int line;
    public final int[] lines;
    /** For each of `lines`: 0 if it has not run, or else 1 more than the line of the test that first led there. */
    public final int[] firstFrom;
    public final TreeSet<Integer> testLines = new TreeSet<>();
    /** For each of `lines`: whether a static initializer led there. */
    public final boolean[] ranAtLoad;
    final boolean isInitializer;
    public int calls;
    public int depth;
    int epoch = -1;
    boolean isTest;

    public Unit(String file, String className, String name, int line, int[] lines) {
        this.file = file;
        this.className = className;
        this.name = name;
        this.line = line;
        this.lines = lines;
        this.firstFrom = new int[lines.length];
        this.ranAtLoad = new boolean[lines.length];
        this.isInitializer = name.equals("<clinit>");
    }
}
