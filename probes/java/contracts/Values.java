package inquest.contracts;

import inquest.common.Json;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Builds the inputs of one call, as engine/languages/call-inputs.ts describes them. Numbers arrive as text. */
final class Values {
    /** Before the name of a class, it stands for that class's literal. */
    static final String CLASS = "class:";

    final List<Object> built = new ArrayList<>();
    volatile boolean standInAnswered;
    private final Project project;

    Values(Project project, List<Map<String, Object>> inputs) throws ReflectiveOperationException {
        this.project = project;
        for (Map<String, Object> input : inputs) built.add(build(input));
    }

    private Object build(Map<String, Object> input) throws ReflectiveOperationException {
        String form = Json.get(input, "form");
        Object value = input.get("value");
        switch (Json.<String>get(input, "kind")) {
            case "integer":
            case "real":
                return number(form, Double.parseDouble((String) value));
            case "character":
                return ((String) value).charAt(0);
            case "text":
                // The test that is written from this call has literals, and equal literals are one object.
                return ((String) value).intern();
            case "same":
                return built.get(Integer.parseInt(Json.get(input, "place")));
            case "sequence":
                return sequence(form, all(Json.get(input, "items")));
            case "mapping":
                Map<Object, Object> map = empty(form);
                for (List<Map<String, Object>> entry : Json.<List<List<Map<String, Object>>>>get(input, "entries")) {
                    map.put(build(entry.get(0)), build(entry.get(1)));
                }
                return map;
            case "made":
                Object made = apply(input, null);
                for (Map<String, Object> step : Json.<List<Map<String, Object>>>get(input, "steps")) apply(step, made);
                if (made == null) throw new IllegalStateException("a factory gave null");
                return made;
            default:
                return value;
        }
    }

    private Object apply(Map<String, Object> application, Object receiver) throws ReflectiveOperationException {
        String id = Json.get(application, "maker");
        if (id.startsWith(CLASS)) return project.find(id.substring(CLASS.length()));
        if (id.startsWith(StandIns.PREFIX)) return StandIns.make(project, id, () -> standInAnswered = true);
        Member member = Members.find(project, id);
        ((AccessibleObject) member).trySetAccessible();
        if (member instanceof Field) return ((Field) member).get(null);
        return Members.invoke(member, receiver, all(Json.get(application, "arguments")).toArray());
    }

    private List<Object> all(List<Map<String, Object>> inputs) throws ReflectiveOperationException {
        List<Object> values = new ArrayList<>();
        for (Map<String, Object> input : inputs) values.add(build(input));
        return values;
    }

    private Object sequence(String form, List<Object> items) throws ReflectiveOperationException {
        if (form.equals("iterator")) return items.iterator();
        if (form.endsWith("[]")) {
            Object array = Array.newInstance(project.find(form).getComponentType(), items.size());
            for (int at = 0; at < items.size(); at++) Array.set(array, at, items.get(at));
            return array;
        }
        Collection<Object> collection = empty(form);
        collection.addAll(items);
        return collection;
    }

    @SuppressWarnings("unchecked")
    private <T> T empty(String form) throws ReflectiveOperationException {
        return (T) project.find(form).getConstructor().newInstance();
    }

    private static Object number(String form, double value) {
        switch (form) {
            case "byte":
                return (byte) value;
            case "short":
                return (short) value;
            case "int":
                return (int) value;
            case "long":
                return (long) value;
            case "float":
                return (float) value;
            default:
                return value;
        }
    }
}
