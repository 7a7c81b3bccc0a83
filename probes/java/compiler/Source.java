package inquest.compiler;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import javax.tools.FileObject;
import javax.tools.SimpleJavaFileObject;

/** One of the user's sources, with the text that Inquest has for it, or else the text on disk. */
final class Source extends SimpleJavaFileObject {
    private final String path;
    private final String text;

    Source(String path, String text) {
        super(new File(path).toURI(), Kind.SOURCE);
        this.path = path;
        this.text = text;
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
        byte[] bytes = Files.readAllBytes(new File(path).toPath());
        String mark = new String(bytes, 0, Math.min(2, bytes.length), StandardCharsets.ISO_8859_1);
        if (mark.equals("\u00FF\u00FE") || mark.equals("\u00FE\u00FF")) {
            return new String(bytes, StandardCharsets.UTF_16);
        }
        try {
            String decoded = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            return decoded.startsWith("\uFEFF") ? decoded.substring(1) : decoded;
        } catch (CharacterCodingException notUtf8) {
            return new String(bytes, Charset.forName("windows-1252"));
        }
    }
}
