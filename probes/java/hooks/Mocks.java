package inquest.hooks;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Reads what Mockito's mocks were told to do. It goes by reflection, as Mockito belongs to the project. */
public final class Mocks {
    private static final Method DETAILS = method("org.mockito.Mockito", "mockingDetails", Object.class);

    public static boolean isMock(Object value) {
        if (DETAILS == null || value == null || Fields.isOfJdk(value.getClass())) return false;
        Object details = call(DETAILS, null, value);
        return (Boolean) ask(details, "MockingDetails", "isMock") && !(Boolean) ask(details, "MockingDetails", "isSpy");
    }

    /** The mocks among some inputs and their fields. */
    static List<Object> among(Collection<Object> inputs) {
        List<Object> all = new ArrayList<>(inputs);
        for (Object input : inputs) {
            if (input == null || isMock(input)) continue;
            for (Field field : Fields.of(input.getClass())) all.add(Fields.read(field, input));
        }
        all.removeIf(each -> !isMock(each));
        return all;
    }

    /** By their places among all calls of mocks. */
    static Map<Integer, Object> callsOf(List<Object> mocks) {
        Map<Integer, Object> calls = new TreeMap<>();
        for (Object mock : mocks) {
            for (Object each : (Collection<?>) ask(call(DETAILS, null, mock), "MockingDetails", "getInvocations")) {
                calls.put((Integer) ask(each, "invocation.Invocation", "getSequenceNumber"), each);
            }
        }
        return calls;
    }

    /** Those calls that are made for their effect, with what they were handed. */
    static Object effectsAmong(Collection<Object> calls, Set<String> commands) {
        List<List<Object>> entries = new ArrayList<>();
        for (Object each : calls) {
            Method method = methodOf(each);
            if (method.getReturnType() != void.class && !commands.contains(method.getName())) continue;
            List<List<Object>> given = new ArrayList<>();
            for (Object argument : argumentsOf(each)) {
                given.add(List.of(String.valueOf(given.size()), new Snapshots().of(argument)));
            }
            String name = method.getDeclaringClass().getSimpleName() + "." + method.getName();
            entries.add(List.of(String.valueOf(entries.size()), Snapshots.tree(name, "sequence", given)));
        }
        return Snapshots.tree("list", "sequence", entries);
    }

    static Method methodOf(Object call) {
        return (Method) ask(call, "invocation.Invocation", "getMethod");
    }

    static Object[] argumentsOf(Object call) {
        return (Object[]) ask(call, "invocation.Invocation", "getArguments");
    }

    private static Object ask(Object owner, String type, String name) {
        return call(method("org.mockito." + type, name), owner);
    }

    private static Object call(Method method, Object owner, Object... given) {
        try {
            return method.invoke(owner, given);
        } catch (ReflectiveOperationException error) {
            throw new IllegalStateException(error);
        }
    }

    private static Method method(String owner, String name, Class<?>... types) {
        try {
            return Class.forName(owner, false, ClassLoader.getSystemClassLoader())
                    .getMethod(name, types);
        } catch (ReflectiveOperationException noMockito) {
            return null;
        }
    }
}
