package inquest.running;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.stream.Collectors;

/** Names for members that outlast a class loader: `a.B#CONSTANT`, `a.B#new(int)`, `a.B#of(int,java.lang.String)`. */
final class Members {
    static String idOf(Member member) {
        String own = member instanceof Constructor ? "new" : member.getName();
        String name = member.getDeclaringClass().getName() + "#" + own;
        if (!(member instanceof Executable)) return name;
        return Arrays.stream(((Executable) member).getParameterTypes())
                .map(Class::getTypeName)
                .collect(Collectors.joining(",", name + "(", ")"));
    }

    static Class<?> productOf(Member member) {
        if (member instanceof Field) return ((Field) member).getType();
        return member instanceof Method ? ((Method) member).getReturnType() : member.getDeclaringClass();
    }

    static Object invoke(Member member, Object receiver, Object[] arguments) throws ReflectiveOperationException {
        if (member instanceof Constructor) return ((Constructor<?>) member).newInstance(arguments);
        return ((Method) member).invoke(receiver, arguments);
    }

    static Member find(Project project, String id) throws ReflectiveOperationException {
        String[] parts = id.split("[#(,)]");
        Class<?> owner = project.find(parts[0]);
        if (!id.endsWith(")")) return owner.getDeclaredField(parts[1]);
        Class<?>[] types = Arrays.stream(parts).skip(2).map(project::find).toArray(Class<?>[]::new);
        return parts[1].equals("new") ? owner.getDeclaredConstructor(types) : owner.getDeclaredMethod(parts[1], types);
    }
}
