package inquest.testing;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Which of the project's sources each class was compiled from. */
final class Sources {
    /** Classes are named as in class files: `shop/Cart$Line`. */
    final Map<String, List<String>> byFile;
    final Map<String, String> byClass = new HashMap<>();

    Sources(Map<String, List<String>> byFile) {
        this.byFile = byFile;
        for (Map.Entry<String, List<String>> file : byFile.entrySet()) {
            for (String name : file.getValue()) byClass.put(name, file.getKey());
        }
    }

    /** Null for a class that is not the project's. */
    String fileOf(String className) {
        return byClass.get(className.replace('.', '/'));
    }
}
