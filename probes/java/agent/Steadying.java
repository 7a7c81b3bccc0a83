package inquest.agent;

import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Sends a method's calls for the time, for chance and for a logger to `Steady`. */
final class Steadying implements Opcodes {
    private static final String CLOCK = "Ljava/time/Clock;";
    private static final String ZONE = "(Ljava/time/ZoneId;)";
    private static final Set<String> REPLACED = Set.of(
            "java/lang/System.currentTimeMillis()",
            "java/lang/System.nanoTime()",
            "java/lang/Math.random()",
            "java/lang/Thread.sleep(J)",
            "java/util/UUID.randomUUID()",
            "java/time/Clock.systemUTC()",
            "java/time/Clock.systemDefaultZone()",
            "java/time/Clock.system" + ZONE);

    static void apply(MethodNode method) {
        for (AbstractInsnNode node : method.instructions.toArray()) {
            if (node instanceof MethodInsnNode) redirect(method.instructions, (MethodInsnNode) node);
        }
    }

    private static void redirect(InsnList code, MethodInsnNode call) {
        String given = call.desc.substring(0, call.desc.indexOf(')') + 1);
        String called = call.owner + "." + call.name + given;
        Type result = Type.getReturnType(call.desc);
        if (REPLACED.contains(called)) {
            call.owner = "inquest/hooks/Steady";
        } else if (called.matches("java/time/\\w+\\.now\\((Ljava/time/ZoneId;)?\\)")) {
            String maker = given.equals(ZONE) ? "system" : "systemDefaultZone";
            code.insertBefore(call, Code.hook("Steady", maker, given + CLOCK));
            call.desc = "(" + CLOCK + ")" + result;
        } else if (called.matches("java/util/(Random|Date)\\.<init>\\(\\)")) {
            code.insertBefore(call, Code.hook("Steady", called.contains("Date") ? "currentTimeMillis" : "seed", "()J"));
            call.desc = "(J)V";
        } else if (call.getOpcode() == INVOKESTATIC
                && call.name.matches("getLog(ger)?")
                && result.getSort() == Type.OBJECT) {
            InsnList after =
                    Code.hook("Steady", "logger", "(Ljava/lang/Object;Ljava/lang/Class;)Ljava/lang/Object;", result);
            after.add(new TypeInsnNode(CHECKCAST, result.getInternalName()));
            code.insert(call, after);
        }
    }
}
