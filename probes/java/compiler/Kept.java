package inquest.compiler;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import javax.tools.SimpleJavaFileObject;

/** A file that the compiler or an annotation processor writes, and that stays in memory. */
final class Kept extends SimpleJavaFileObject {
    private ByteArrayOutputStream written;

    Kept(String name, Kind kind) {
        super(placeOf(name), kind);
    }

    /** Some processors take any output for a file, and ask for its folder. */
    private static URI placeOf(String name) {
        return Path.of(System.getProperty("java.io.tmpdir"), "in-memory", name).toUri();
    }

    byte[] bytes() throws IOException {
        if (written == null) throw new FileNotFoundException(getName());
        return written.toByteArray();
    }

    @Override
    public OutputStream openOutputStream() {
        written = new ByteArrayOutputStream();
        return written;
    }

    @Override
    public InputStream openInputStream() throws IOException {
        return new ByteArrayInputStream(bytes());
    }

    @Override
    public Writer openWriter() {
        return new OutputStreamWriter(openOutputStream(), StandardCharsets.UTF_8);
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) throws IOException {
        return new String(bytes(), StandardCharsets.UTF_8);
    }
}
