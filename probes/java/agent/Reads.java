package inquest.agent;

import inquest.hooks.ReadLog;
import java.io.IOException;

/** Makes the JDK's ways to open a file call `ReadLog` first. */
final class Reads {
    static void logTo(String path, JdkCalls calls) throws IOException {
        ReadLog.start(path);
        JdkCalls.Hooks log = calls.of(ReadLog.class);
        log.add("java/io/FileInputStream", "<init>(Ljava/io/File;", "read", 1);
        log.add("java/io/FileOutputStream", "<init>(Ljava/io/File;Z", "write", 1);
        log.add("java/io/RandomAccessFile", "<init>(Ljava/io/File;Ljava/lang/String;", "open", 1, 2);
        log.add("java/io/File", "delete(", "write", 0);
        log.add("java/io/File", "renameTo(", "write", 1);
        for (String provider : JdkCalls.fileSystemProviders()) {
            log.add(provider, "newByteChannel( newFileChannel( newAsynchronousFileChannel(", "open", 1, 2);
            log.add(provider, "copy(", "read", 1);
            log.add(provider, "copy( move(", "write", 2);
            log.add(provider, "implDelete(", "write", 1);
        }
    }
}
