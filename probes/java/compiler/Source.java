package inquest.compiler;

import inquest.common.Channel;
import inquest.common.Json;
import java.io.File;
import java.io.IOException;
import javax.tools.FileObject;
import javax.tools.SimpleJavaFileObject;

/** One of the user's sources, whose text comes with the job or is asked for. Only the engine decodes files. */
final class Source extends SimpleJavaFileObject {
    private final String path;
    private final String text;
    private final Channel channel;

    Source(String path, String text, Channel channel) {
        super(new File(path).toURI(), Kind.SOURCE);
        this.path = path;
        this.text = text;
        this.channel = channel;
    }

    /** Empty for what an annotation processor wrote. */
    static String pathOf(FileObject file) {
        return file instanceof Source ? ((Source) file).path : "";
    }

    /** Two versions of a class that are compared may lie in files of any name. */
    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
        return (text != null && !simpleName.endsWith("-info")) || super.isNameCompatible(simpleName, kind);
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) throws IOException {
        if (text != null) return text;
        channel.send(Json.object("wanted", path));
        String saved = Json.get(channel.receive(), "text");
        if (saved == null) throw new IOException("It cannot be read.");
        return saved;
    }
}
