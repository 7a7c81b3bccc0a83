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

/** Objects that give a fixed answer, for interfaces that nothing in the project implements. */
final class StandIns {
    static final String PREFIX = "stand-in:";

    static Optional<Map<String, Object>> makerFor(Class<?> type) {
        List<Method> open = Stream.of(type.getMethods())
                .filter(each -> Modifier.isAbstract(each.getModifiers()) && !each.getName().equals("equals"))
                .collect(Collectors.toList());
        if (!type.isInterface()) return Optional.empty();
        boolean isFunction = open.size() == 1 && !type.isAnnotation();
        String source = isFunction ? lambdaFor(open.get(0)) : proxyFor(Types.source(type));
        Map<String, Object> maker = Recipes.constant(PREFIX + type.getName(), source);
        maker.put("standIn", true);
        return Optional.of(maker);
    }

    private static String lambdaFor(Method method) {
        Class<?> result = method.getReturnType();
        String names = IntStream.range(0, method.getParameterCount())
                .mapToObj(at -> "given" + (at + 1))
                .collect(Collectors.joining(", ", "(", ") -> "));
        if (result == void.class) return names + "{}";
        return names + (result == boolean.class ? "false" : result.isPrimitive() ? "0" : "null");
    }

    private static String proxyFor(String type) {
        return "(" + type + ") java.lang.reflect.Proxy.newProxyInstance(getClass().getClassLoader(), "
                + "new Class<?>[] {" + type + ".class}, (proxy, asked, given) -> null)";
    }

    static Object make(Project project, String id, Runnable onAnswer) {
        InvocationHandler handler = (proxy, method, arguments) -> {
            if (method.getName().equals("equals")) return proxy == arguments[0];
            if (method.getName().equals("toString")) return "<stand-in>";
            onAnswer.run();
            Class<?> result = method.getReturnType();
            return result.isPrimitive() && result != void.class ? Array.get(Array.newInstance(result, 1), 0) : null;
        };
        Class<?>[] types = {project.find(id.substring(PREFIX.length()))};
        return Proxy.newProxyInstance(project.loader, types, handler);
    }
}
