package inquest.running;

import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/** The package and the imports of the file under check, which decide what a name means and what a test can reach. */
final class Scope {
    final String packageName;
    /** As they stand after the word `import`. */
    final List<String> imports;

    Scope(String packageName, List<String> imports) {
        this.packageName = packageName;
        this.imports = imports;
    }

    String qualified(String name) {
        return packageName.isEmpty() ? name : packageName + "." + name;
    }

    /** What a type's name may stand for within a class, in the order in which the compiler would look. */
    List<String> meaningsOf(String name, Class<?> within) {
        List<String> meanings = new ArrayList<>();
        for (Class<?> each = within; each != null; each = each.getEnclosingClass()) {
            meanings.add(each.getName() + "$" + name);
        }
        String first = name.split("\\.")[0];
        for (String each : imports) {
            if (each.endsWith("." + first)) meanings.add(each + name.substring(first.length()));
        }
        meanings.add(qualified(name));
        for (String each : imports) {
            if (each.endsWith("*")) meanings.add(each.replace("*", name));
        }
        meanings.add("java.lang." + name);
        meanings.add(name);
        return meanings;
    }

    boolean reaches(Class<?> type) {
        if (type.isArray()) return reaches(type.getComponentType());
        if (type.isAnonymousClass() || type.isLocalClass()) return false;
        boolean isInReach = type.getEnclosingClass() == null || reaches(type.getEnclosingClass());
        return isInReach && admits(type.getModifiers(), type);
    }

    boolean reaches(Member member) {
        return admits(member.getModifiers(), member.getDeclaringClass());
    }

    private boolean admits(int modifiers, Class<?> owner) {
        if (Modifier.isPublic(modifiers)) return true;
        return !Modifier.isPrivate(modifiers) && owner.getPackageName().equals(packageName);
    }
}
