package inquest.agent;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Makes the few classes outside the project that an explanation needs tell the hooks what they do. */
final class LibraryProbes implements Opcodes {
    static boolean startsProcesses(String className) {
        return className.equals("java/lang/ProcessImpl");
    }

    /** Drivers name their classes after the interfaces of JDBC, and asking for those would load classes. */
    static boolean maySendSql(String className) {
        return !className.startsWith("java/") && className.matches(".*(Connection|Statement|Stmt)\\w*");
    }

    static void followChildren(MethodNode method) {
        if (!method.name.equals("start") || !method.desc.startsWith("([Ljava/lang/String;")) return;
        InsnList code = new InsnList();
        code.add(new VarInsnNode(ALOAD, 0));
        code.add(Code.hook("Children", "command", "([Ljava/lang/String;)[Ljava/lang/String;"));
        code.add(new VarInsnNode(ASTORE, 0));
        method.instructions.insert(code);
    }

    static void reportSql(MethodNode method) {
        boolean takesSql = method.name.matches("prepare(Statement|Call)|execute(Query|Update|LargeUpdate)?|addBatch")
                && method.desc.startsWith("(Ljava/lang/String;");
        if (!takesSql || (method.access & (ACC_PUBLIC | ACC_STATIC)) != ACC_PUBLIC) return;
        InsnList code = new InsnList();
        code.add(new VarInsnNode(ALOAD, 1));
        code.add(Code.hook("Steps", "sql", "(Ljava/lang/String;)V"));
        method.instructions.insert(code);
    }
}
