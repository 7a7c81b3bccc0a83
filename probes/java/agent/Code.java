package inquest.agent;

import java.util.ArrayList;
import java.util.List;
import java.util.ListIterator;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Ways of adding instructions that leave a method's stack map frames true, so that no class need be loaded. */
final class Code implements Opcodes {
    /** A call of a method in `inquest.hooks`, with constants as its last arguments. */
    static InsnList hook(String className, String name, String descriptor, Object... constants) {
        InsnList code = new InsnList();
        for (Object constant : constants) {
            boolean small = constant instanceof Integer && (Integer) constant <= Short.MAX_VALUE;
            code.add(small ? new IntInsnNode(SIPUSH, (Integer) constant) : new LdcInsnNode(constant));
        }
        code.add(new MethodInsnNode(INVOKESTATIC, "inquest/hooks/" + className, name, descriptor, false));
        return code;
    }

    /** Puts code before the first real instruction at or after a node. */
    static void insertAt(MethodNode method, AbstractInsnNode node, InsnList code) {
        List<LabelNode> labels = new ArrayList<>();
        AbstractInsnNode real = node;
        while (real != null && real.getOpcode() < 0) real = real.getNext();
        if (real == null) return;
        if (real.getOpcode() == NEW) {
            // Frames know an object under construction by the label of its `new`, which must stay right before it.
            for (AbstractInsnNode each = real.getPrevious(); each != null && each.getOpcode() < 0;
                    each = each.getPrevious()) {
                if (each instanceof LabelNode) labels.add((LabelNode) each);
            }
            LabelNode moved = new LabelNode();
            code.add(moved);
            for (AbstractInsnNode each = real; each != null; each = each.getNext()) {
                if (!(each instanceof FrameNode)) continue;
                relabel(((FrameNode) each).stack, labels, moved);
                relabel(((FrameNode) each).local, labels, moved);
            }
        }
        method.instructions.insertBefore(real, code);
    }

    private static void relabel(List<Object> types, List<LabelNode> old, LabelNode moved) {
        for (ListIterator<Object> each = types.listIterator(); each.hasNext(); ) {
            if (old.contains(each.next())) each.set(moved);
        }
    }

    static boolean returns(AbstractInsnNode node) {
        return node.getOpcode() >= IRETURN && node.getOpcode() <= RETURN;
    }
}
