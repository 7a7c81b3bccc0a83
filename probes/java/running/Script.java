package inquest.running;

import inquest.common.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** How a run's values were made, so that a person can read it and a test can do the same. */
final class Script {
    final Set<String> imports = new TreeSet<>();
    /** By variable: its first value, then the statements that it was taken through. */
    final Map<String, List<String>> constructed = new LinkedHashMap<>();

    final Map<String, String> declared = new LinkedHashMap<>();
    final List<Object> injected = new ArrayList<>();

    /** An argument keeps its own name. */
    String variable(Place place, Kind kind) {
        String stem = place.key.equals(place.name) ? place.name : stemOf(place, kind);
        String name = stem;
        for (int count = 2; !place.key.equals(place.name) && declared.containsKey(name); count++) name = stem + count;
        declared.put(name, kind.source(imports));
        return name;
    }

    /** What a stand-in answers, or a collection holds, has no name of its own. */
    private static String stemOf(Place place, Kind kind) {
        String type = kind.raw.getSimpleName();
        boolean isNamed = place.path != null && place.name.matches("\\w+");
        String stem = isNamed ? place.name : Character.toLowerCase(type.charAt(0)) + type.substring(1);
        return javax.lang.model.SourceVersion.isName(stem) ? stem : stem + "Value";
    }

    /** The engine puts in the place at which the code asks for it. */
    void supply(String identity, String name, String value, String origin, int line) {
        Object span = Json.object("startLine", Math.max(1, line), "endLine", Math.max(1, line));
        injected.add(Json.object("key", name, "identity", identity, "span", span, "value", value, "origin", origin));
    }
}
