package inquest.hooks;

import java.net.URL;
import java.util.List;
import java.util.Map;

/** What the agent does for a probe. Classes are named as in class files: `shop/Cart$Line`. */
public interface Instrumenter {
    /** From now on, these classes report to `Coverage` when they load. The values are their source files. */
    void observe(Map<String, String> sources);

    /** Makes the functions of these watches, and no others, report to `Values`. */
    void watch(List<Watch> watches) throws Exception;

    /** Makes every observed class report to `Steps`, or stop doing so. */
    void recordSteps(boolean wanted) throws Exception;

    /** A class that does nothing more than before, except that `Coverage.stopping` can stop it. */
    byte[] stoppable(byte[] bytes);

    /** As `stoppable`, and with the clock, chance and loggers of `Steady`. */
    byte[] steady(byte[] bytes);

    /** The first line of a method of an observed class that has loaded, or 0. */
    int firstLine(String className, String name, String descriptor);

    /** When any class last loaded, by `System.nanoTime`. */
    long latestLoad();

    /** Where the classes of this source were loaded from. Null if none was. */
    URL originOf(String source);
}
