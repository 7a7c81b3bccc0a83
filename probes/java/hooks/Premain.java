package inquest.hooks;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.net.URLClassLoader;

/** Starts the agent in a class loader of its own, so that its ASM and the project's never meet. */
public final class Premain {
    /** Null unless the agent started. */
    public static volatile Instrumenter instrumenter;

    public static void premain(String ignored, Instrumentation instrumentation) throws Exception {
        String[] paths = System.clearProperty("inquest.agent").split(File.pathSeparator);
        URL[] urls = new URL[paths.length];
        for (int i = 0; i < paths.length; i++) urls[i] = new File(paths[i]).toURI().toURL();
        instrumenter = (Instrumenter) new URLClassLoader(urls, ClassLoader.getPlatformClassLoader())
                .loadClass("inquest.agent.Agent")
                .getConstructor(Instrumentation.class)
                .newInstance(instrumentation);
        Children.traceThisChild();
    }
}
