package inquest.agent;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** Makes a method tell `Coverage` of its start and of each line. */
final class LineProbes {
    /** In the order in which they first appear. */
    static int[] linesOf(MethodNode method) {
        Set<Integer> distinct = new LinkedHashSet<>();
        for (AbstractInsnNode node : method.instructions) {
            if (node instanceof LineNumberNode) distinct.add(((LineNumberNode) node).line);
        }
        int[] lines = new int[distinct.size()];
        int index = 0;
        for (int line : distinct) lines[index++] = line;
        return lines;
    }

    static void add(MethodNode method, int unit, int[] lines) {
        boolean reportsEnd = method.visibleAnnotations != null || method.name.equals("<clinit>");
        List<Integer> order = new ArrayList<>();
        for (int line : lines) order.add(line);
        // The handlers of `finally` and `synchronized` cover their own start, so a throw there would loop for ever.
        Set<LabelNode> cleanUps = new HashSet<>();
        for (TryCatchBlockNode block : method.tryCatchBlocks) {
            if (block.type == null) cleanUps.add(block.handler);
        }
        for (AbstractInsnNode node : method.instructions.toArray()) {
            if (node instanceof LineNumberNode && !cleanUps.contains(((LineNumberNode) node).start)) {
                int index = order.indexOf(((LineNumberNode) node).line);
                Code.insertAt(method, node, Code.hook("Coverage", "line", "(II)V", unit, index));
            } else if (node.getOpcode() == Opcodes.RETURN && reportsEnd) {
                method.instructions.insertBefore(node, Code.hook("Coverage", "leave", "(I)V", unit));
            }
        }
        pollInLoops(method);
        method.instructions.insert(Code.hook("Coverage", "enter", "(I)V", unit));
    }

    static void addPolls(MethodNode method) {
        pollInLoops(method);
        method.instructions.insert(Code.hook("Coverage", "poll", "()V"));
    }

    private static void pollInLoops(MethodNode method) {
        Set<AbstractInsnNode> passed = new HashSet<>();
        for (AbstractInsnNode node : method.instructions.toArray()) {
            if (node instanceof LabelNode) passed.add(node);
            if (node instanceof JumpInsnNode && passed.contains(((JumpInsnNode) node).label)) {
                method.instructions.insertBefore(node, Code.hook("Coverage", "poll", "()V"));
            }
        }
    }
}
