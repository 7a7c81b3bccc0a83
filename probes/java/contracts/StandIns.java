package inquest.contracts;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lambdas that give a fixed answer, for interfaces that nothing in the project implements. */
final class StandIns {
    static final String PREFIX = "lambda:";

    static Optional<Map<String, Object>> makerFor(Class<?> type) {
        List<Method> open = Stream.of(type.getMethods())
                .filter(each -> Modifier.isAbstract(each.getModifiers()) && !each.getName().equals("equals"))
                .collect(Collectors.toList());
        if (!type.isInterface() || type.isAnnotation() || open.size() != 1) return Optional.empty();
        Class<?> result = open.get(0).getReturnType();
        String names = IntStream.range(0, open.get(0).getParameterCount())
                .mapToObj(at -> "given" + (at + 1))
                .collect(Collectors.joining(", ", "(", ") -> "));
        String body = result == void.class ? "{}" : result == boolean.class ? "false" : result.isPrimitive() ? "0" : "null";
        Map<String, Object> maker = Recipes.constant(PREFIX + type.getName(), names + body);
        maker.put("standIn", true);
        return Optional.of(maker);
    }

    static Object make(Project project, String id, Runnable onAnswer) {
        InvocationHandler handler = (proxy, method, arguments) -> {
            if (method.getName().equals("equals")) return proxy == arguments[0];
            if (method.getName().equals("toString")) return "<lambda>";
            onAnswer.run();
            Class<?> result = method.getReturnType();
            return result.isPrimitive() && result != void.class ? Array.get(Array.newInstance(result, 1), 0) : null;
        };
        Class<?>[] types = {project.find(id.substring(PREFIX.length()))};
        return Proxy.newProxyInstance(project.loader, types, handler);
    }
}
