package inquest.common;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Takes over standard input and output for JSON lines. What the user's code prints goes to standard error. */
public final class Channel {
    private final PrintStream out = System.out;
    private final PrintStream err = System.err;
    private final BlockingQueue<String> lines = new LinkedBlockingQueue<>();

    public Channel() {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setOut(err);
        // The guard lets a thread of this name end the process.
        Thread reader = new Thread(() -> read(in), "inquest-channel");
        reader.setDaemon(true);
        reader.start();
    }

    /** Input ends when Inquest has no more use for this process, or has died. */
    private void read(BufferedReader in) {
        try {
            for (String line = in.readLine(); line != null; line = in.readLine()) lines.add(line);
        } catch (IOException error) {
            error.printStackTrace(err);
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    public Map<String, Object> receive() {
        while (true) {
            try {
                return Json.parse(lines.take());
            } catch (InterruptedException leftByUserCode) {
                continue;
            }
        }
    }

    public void send(Object message) {
        // Native code and the JVM itself can leave half a line on this stream.
        byte[] line = ("\n@inquest " + Json.write(message) + "\n").getBytes(StandardCharsets.US_ASCII);
        out.write(line, 0, line.length);
        out.flush();
    }

    /** Writes to standard error, even if the user's code has replaced it. */
    public void print(String text) {
        err.print(text);
        err.flush();
    }

    /** Tells Inquest to forget what was printed so far. */
    public void markOutput() {
        print("\0@inquest\0");
    }
}
