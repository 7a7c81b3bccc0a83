package inquest.testing;

import inquest.hooks.Premain;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Map;

/** Defines the project's classes anew, the edited ones from their own folder, and shares all others. */
final class TrialLoader extends ClassLoader {
    private final Sources sources;
    private final Map<String, byte[]> unedited;
    private final String layer;

    /** The agent knows this loader by its name, and leaves its classes alone. With no edit, `layer` is null. */
    TrialLoader(Sources sources, Map<String, byte[]> unedited, String layer) {
        super("inquest-trial", getSystemClassLoader());
        this.sources = sources;
        this.unedited = unedited;
        this.layer = layer;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) {
            Class<?> known = findLoadedClass(name);
            if (known != null) return known;
            try {
                byte[] bytes = bytesOf(name);
                return bytes == null ? getParent().loadClass(name) : defineClass(name, bytes, 0, bytes.length);
            } catch (IOException error) {
                throw new ClassNotFoundException(name, error);
            }
        }
    }

    private byte[] bytesOf(String name) throws IOException {
        String path = name.replace('.', '/') + ".class";
        File edited = layer == null ? null : new File(layer, path);
        if (edited != null && edited.isFile()) {
            return Premain.instrumenter.stoppable(Files.readAllBytes(edited.toPath()));
        }
        if (sources.fileOf(name) == null) return null;
        if (!unedited.containsKey(name)) {
            try (InputStream in = getParent().getResourceAsStream(path)) {
                unedited.put(name, Premain.instrumenter.stoppable(in.readAllBytes()));
            }
        }
        return unedited.get(name);
    }
}
