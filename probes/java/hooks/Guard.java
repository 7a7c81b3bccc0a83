package inquest.hooks;

import java.io.File;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.channels.NetworkChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Refuses what contained code may not do. The agent makes the JDK's own classes call these methods first. */
public final class Guard {
    private static final int MOST_KEPT = 20;
    private static final Set<String> refused = Collections.synchronizedSet(new LinkedHashSet<>());
    private static final Set<Integer> ownPorts = ConcurrentHashMap.newKeySet();
    private static final Path scratch = realPath(new File(System.getProperty("java.io.tmpdir")));
    /** What is written in this folder goes to a layer that the sandbox throws away. */
    private static final String layered = System.getProperty("inquest.layered");

    /** What has been refused, such as "write to out.txt". */
    public static List<String> refused() {
        synchronized (refused) {
            return new ArrayList<>(refused);
        }
    }

    public static void forget() {
        refused.clear();
    }

    /** Takes a File, a Path or a name. */
    public static void write(Object target) {
        if (target == null) return;
        String name = target.toString();
        if (name.equals("/dev/null") || name.equalsIgnoreCase("nul")) return;
        Path path = realPath(new File(name));
        if (!path.startsWith(scratch) && (layered == null || !path.startsWith(layered))) refuse("write to " + name);
    }

    /** Making a folder that exists changes nothing, and libraries do it all the time. */
    public static void makeFolder(Object target) {
        if (target != null && !new File(target.toString()).exists()) write(target);
    }

    /** Takes a set of open options, or the mode of a RandomAccessFile. */
    public static void open(Object target, Object how) {
        if (Opening.writes(how)) write(target);
    }

    public static void start(Object command) {
        refuse("start " + (command instanceof String[] ? ((String[]) command)[0] : "a program"));
    }

    /** The JDK's own libraries are reached through classes that are guarded. The engine knows these words. */
    public static void load(Object caller, Object library) {
        if (!isOfJdk((Class<?>) caller)) refuse("run native code in " + new File(library.toString()).getName());
    }

    public static void callForeign() {
        StackWalker walker = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
        Class<?> caller = walker.walk(frames -> frames.skip(2).findFirst()).get().getDeclaringClass();
        if (!isOfJdk(caller)) refuse("run native code through java.lang.foreign");
    }

    private static boolean isOfJdk(Class<?> type) {
        String module = type == null ? "java.base" : String.valueOf(type.getModule().getName());
        return module.startsWith("java.") || module.startsWith("jdk.");
    }

    public static void signal() {
        refuse("end another process");
    }

    /** A test may talk to a server that it started itself. */
    public static void connect(Object address) {
        if (address instanceof InetSocketAddress) {
            InetAddress host = ((InetSocketAddress) address).getAddress();
            boolean local = host != null && (host.isLoopbackAddress() || host.isAnyLocalAddress());
            if (local && ownPorts.contains(((InetSocketAddress) address).getPort())) return;
        }
        if (address instanceof DatagramPacket) connect(((DatagramPacket) address).getSocketAddress());
        else refuse("connect to " + address);
    }

    /** Notes the port of a server socket or channel that has just been bound. */
    public static void bound(Object server) throws IOException {
        Object address = server instanceof ServerSocket
                ? ((ServerSocket) server).getLocalSocketAddress()
                : ((NetworkChannel) server).getLocalAddress();
        if (address instanceof InetSocketAddress) ownPorts.add(((InetSocketAddress) address).getPort());
    }

    public static void exit(int status) {
        if (!Thread.currentThread().getName().startsWith("inquest-")) throw new Exit(status);
    }

    /** Thrown in place of ending the JVM. */
    public static final class Exit extends Error {
        private static final long serialVersionUID = 1;

        Exit(int status) {
            super("the process ended with status " + status);
        }
    }

    private static void refuse(String action) {
        if (refused.size() < MOST_KEPT) refused.add(action);
        throw new SecurityException("Inquest does not let this code " + action);
    }

    /** With links followed, as far as the path exists. */
    private static Path realPath(File file) {
        Path path = file.getAbsoluteFile().toPath();
        try {
            return path.toRealPath();
        } catch (IOException missing) {
            try {
                if (missing instanceof NoSuchFileException && Files.isSymbolicLink(path)) {
                    return realPath(path.resolveSibling(Files.readSymbolicLink(path)).toFile());
                }
            } catch (IOException unreadable) {
                return path.getRoot();
            }
            Path parent = path.getParent();
            return parent == null ? path : realPath(parent.toFile()).resolve(path.getFileName()).normalize();
        }
    }
}
