package inquest.running;

import inquest.common.Json;
import inquest.hooks.Trace;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Predicate;

/** Looks up what a run's plan says of each value. See `RunPlan` in engine/languages/value-plans.ts. */
final class Chooser {
    static final Map<String, Object> NONE = Json.object("kind", "none");
    private static final double CHANCE_OF_LIKE_FIRST = 0.7;
    private static final double CHANCE_OF_LAST_NONE = 0.04;

    final Map<String, Map<String, Object>> made = new LinkedHashMap<>();
    /** Above 0, what the plan leaves open is drawn anew, since a constructor has refused it. */
    int attempt;

    private final Map<String, Object> plan;
    private final Map<String, Map<String, Object>> offers;

    Chooser(Map<String, Object> plan, Map<String, Map<String, Object>> offers) {
        this.plan = plan;
        this.offers = offers;
    }

    /** `type` is one of those in engine/languages/java/running/slots.ts. */
    Map<String, Object> value(Place place, String type, Predicate<Map<String, Object>> fits) {
        boolean isKnown = offers.containsKey(type + " " + place.name);
        String slot = type + " " + (isKnown ? place.name : "value");
        Map<String, Object> chosen = planned(place, slot, fits);
        Map<String, Object> offer = offers.get(slot);
        if (chosen == null && isDrawn(place)) {
            List<Map<String, Object>> candidates =
                    new ArrayList<>(Json.<List<Map<String, Object>>>get(offer, "candidates"));
            candidates.removeIf(each -> !fits.test(Json.get(each, "value")));
            double left = chance(place)
                    * candidates.stream()
                            .mapToDouble(each -> (Double) each.get("weight"))
                            .sum();
            for (Map<String, Object> each : candidates) {
                if (chosen == null && (left -= (Double) each.get("weight")) < 0) chosen = Json.get(each, "value");
            }
        }
        if (chosen == null) {
            // Texts that were all alike would hide a mix-up.
            Map<String, Object> named = Json.object("kind", "str", "value", place.name.replaceAll("\\W.*", ""));
            chosen = type.equals("String") && !isKnown ? named : Json.get(offer, "likeliest");
        }
        return note(place, slot, chosen, null);
    }

    /** The place among `options` of the one to take. */
    int option(Place place, List<Map<String, Object>> options, int sturdiest) {
        String slot = "choice " + place.key;
        Map<String, Object> planned = planned(place, slot, options::contains);
        int chosen = planned == null ? -1 : options.indexOf(planned);
        // Elements that are alike get past the same filter, and only then does their order show.
        Map<String, Object> first = place.isLater ? made.get(place.key.replaceAll("\\[\\d+]", "[0]")) : null;
        if (chosen < 0 && first != null && attempt == 0 && chance(place.about("alike")) < CHANCE_OF_LIKE_FIRST) {
            chosen = options.indexOf(first.get("value"));
        }
        if (chosen < 0 && isDrawn(place)) {
            boolean endsInNone =
                    options.size() > 1 && options.get(options.size() - 1).equals(NONE);
            double chance = chance(place);
            int count = options.size() - (endsInNone ? 1 : 0);
            chosen = endsInNone && chance < CHANCE_OF_LAST_NONE && attempt == 0 ? count : (int) (chance * count);
        }
        if (chosen < 0) chosen = plan.get("prefer").equals("sturdiest") ? Math.min(sturdiest, options.size() - 1) : 0;
        if (options.size() > 1 || !options.get(0).get("kind").equals("instance"))
            note(place, slot, options.get(chosen), options);
        return chosen;
    }

    /** Forgets all but the first choices. */
    void keep(int count) {
        made.keySet().retainAll(new ArrayList<>(made.keySet()).subList(0, count));
    }

    boolean isFromModel(String key) {
        Map<String, Object> pin =
                Json.<Map<String, Map<String, Object>>>get(plan, "pins").get(key);
        return pin != null && pin.get("origin").equals("model");
    }

    private Map<String, Object> planned(Place place, String slot, Predicate<Map<String, Object>> fits) {
        for (String[] source : new String[][] {{"values", place.key}, {"slots", slot}}) {
            Map<String, Object> value =
                    Json.<Map<String, Map<String, Object>>>get(plan, source[0]).get(source[1]);
            if (value != null && fits.test(value)) return value;
        }
        return null;
    }

    private boolean isDrawn(Place place) {
        return attempt > 0 || place.isLater || plan.get("prefer").equals("weighted");
    }

    private double chance(Place place) {
        long seed = Json.<Double>get(plan, "seed").longValue();
        return new SplittableRandom((seed << 32) + 31L * place.key.hashCode() + attempt).nextDouble();
    }

    private Map<String, Object> note(Place place, String slot, Map<String, Object> value, Object options) {
        int line = Trace.current.layout.lineOf(Trace.current.latest);
        made.put(
                place.key,
                Json.object(
                        "key",
                        place.key,
                        "path",
                        place.path,
                        "slot",
                        slot,
                        "value",
                        value,
                        "line",
                        line,
                        "options",
                        options));
        return value;
    }
}
