package inquest.agent;

import java.util.List;

/** Makes the JDK's ways to the outside call `Guard` first. The security manager is gone from newer JDKs. */
final class Guards {
    private static final String PATH = "(Ljava/nio/file/Path;";
    private static final String ADDRESS = "(Ljava/net/SocketAddress;";

    static void addTo(JdkCalls calls, boolean network, boolean nativeCode) throws Exception {
        JdkCalls.Hooks guard = calls.of(Class.forName("inquest.hooks.Guard", true, null));
        guardFiles(guard);
        guard.add("java/lang/ProcessImpl", "start([Ljava/lang/String;", "start", 0);
        guard.add("java/lang/Runtime", "exit( halt(", "exit", 1);
        if (network) guardNetwork(guard);
        if (nativeCode) {
            guard.add("java/lang/Runtime", "load0( loadLibrary0(", "load", 1, 2);
            guard.add("jdk/internal/foreign/abi/AbstractLinker", "downcallHandle(", "callForeign");
        }
    }

    private static void guardFiles(JdkCalls.Hooks guard) {
        guard.add("java/io/FileOutputStream", "<init>(Ljava/io/File;Z", "write", 1);
        guard.add("java/io/RandomAccessFile", "<init>(Ljava/io/File;Ljava/lang/String;", "open", 1, 2);
        String changes = "delete( deleteOnExit( createNewFile( renameTo( setLastModified( setReadOnly(";
        guard.add("java/io/File", changes + " setWritable( setReadable( setExecutable(", "write", 0);
        guard.add("java/io/File", "renameTo(", "write", 1);
        guard.add("java/io/File", "mkdir(", "makeFolder", 0);
        guard.add("java/io/File", "createTempFile(Ljava/lang/String;Ljava/lang/String;Ljava/io/File;", "write", 2);
        for (String name : JdkCalls.fileSystemProviders()) {
            guard.add(name, "newByteChannel( newFileChannel( newAsynchronousFileChannel(", "open", 1, 2);
            guard.add(name, "implDelete( move( createSymbolicLink( createLink( setAttribute(", "write", 1);
            guard.add(name, "copy( move( createLink(", "write", 2);
            guard.add(name, "createDirectory(", "makeFolder", 1);
        }
        String attributes = "setPosixFilePermissions" + PATH + " setOwner( setLastModifiedTime(";
        guard.add("java/nio/file/Files", attributes, "write", 0);
        guard.add("java/lang/ProcessHandleImpl", "destroyProcess(", "signal");
    }

    private static void guardNetwork(JdkCalls.Hooks guard) {
        guard.add("java/net/Socket", "connect" + ADDRESS + "I", "connect", 1);
        guard.add("sun/nio/ch/SocketChannelImpl", "connect" + ADDRESS + " blockingConnect" + ADDRESS, "connect", 1);
        guard.add("sun/nio/ch/SocketAdaptor", "connect" + ADDRESS + "I", "connect", 1);
        guard.add("sun/nio/ch/AsynchronousSocketChannelImpl", "connect" + ADDRESS, "connect", 1);
        guard.add("sun/nio/ch/DatagramChannelImpl", "connect" + ADDRESS, "connect", 1);
        guard.add("sun/nio/ch/DatagramChannelImpl", "send(Ljava/nio/ByteBuffer;Ljava/net/SocketAddress;",
                "connect", 2);
        guard.add("java/net/DatagramSocket", "send(", "connect", 1);
        for (String server : List.of("java/net/ServerSocket", "sun/nio/ch/ServerSocketChannelImpl",
                "sun/nio/ch/AsynchronousServerSocketChannelImpl")) {
            guard.add(server, "bind" + ADDRESS + "I", "bound", 0);
        }
    }
}
