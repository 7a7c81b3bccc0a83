package inquest.running;

import inquest.common.Json;
import java.util.Map;

/** Where a value goes. See engine/languages/value-paths.ts. */
final class Place {
    final String key;
    /** What the code calls it. The elements of `items` are `items[]`. */
    final String name;
    /** Null for an argument. */
    final Map<String, Object> path;

    final int depth;
    /** Its neighbour has had the likeliest value. */
    final boolean isLater;

    Place(String key, String name) {
        this(key, name, null, 0, false);
    }

    private Place(String key, String name, Map<String, Object> path, int depth, boolean isLater) {
        this.key = key;
        this.name = name;
        this.path = path;
        this.depth = depth;
        this.isLater = isLater;
    }

    Place member(String label, String memberName) {
        return below("." + label, memberName, isLater, Json.object("kind", "member", "name", label));
    }

    Place element(int index) {
        return below(
                "[" + index + "]", name + "[]", isLater || index > 0, Json.object("kind", "element", "index", index));
    }

    Place key(int index) {
        return below(
                "<key " + index + ">",
                name + "<key>",
                isLater || index > 0,
                Json.object("kind", "key", "index", index));
    }

    Place entry(String label, int index) {
        return below(
                "[" + label + "]", name + "[]", isLater || index > 0, Json.object("kind", "entry", "label", label));
    }

    /** A decision about the value. It has no owner, so that it stands when another decision changes. */
    Place about(String question) {
        return new Place(key + "?" + question, name, null, depth, isLater);
    }

    private Place below(String suffix, String ownName, boolean later, Map<String, Object> step) {
        return new Place(key + suffix, ownName, Json.object("owner", key, "step", step), depth + 1, later);
    }
}
