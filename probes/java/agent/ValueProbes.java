package inquest.agent;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Makes a method tell `Values`, or `Steps`, of its arguments, of each assignment to a local variable, and of how it ends. */
final class ValueProbes implements Opcodes {
    private static final String NAMED_VALUE = "(Ljava/lang/Object;Ljava/lang/String;)V";
    /** By `Type.getSort()`. */
    private static final String[] BOXES = {
        "Void", "Boolean", "Character", "Byte", "Short", "Integer", "Float", "Long", "Double"
    };

    private final ClassNode owner;
    private final MethodNode method;
    private final boolean whole;
    private final AbstractInsnNode[] original;
    private final Map<AbstractInsnNode, Integer> places = new HashMap<>();
    private String listener = "Values";
    private Set<String> ownClasses = Set.of();

    /** Unless it is `whole`, the method is a lambda, and its variables count as those of the call that it runs in. */
    ValueProbes(ClassNode owner, MethodNode method, boolean whole) {
        this.whole = whole;
        this.owner = owner;
        this.method = method;
        this.original = method.instructions.toArray();
        for (AbstractInsnNode node : original) places.put(node, places.size());
    }

    void add(int watch, int firstLine) {
        add(Code.hook(listener, whole ? "enter" : "enterLambda", "(II)V", watch, firstLine), firstLine);
    }

    /** The static fields of `ownClasses` are told of as variables are. */
    void addSteps(String file, String name, int firstLine, Set<String> ownClasses) {
        listener = "Steps";
        this.ownClasses = ownClasses;
        markTurns();
        add(Code.hook(listener, "enter", "(Ljava/lang/String;Ljava/lang/String;I)V", file, name, firstLine), firstLine);
    }

    /** The compiler gives the top of a `for` over an iterator no line of its own, so its later turns would go unheard. */
    private void markTurns() {
        Map<AbstractInsnNode, Integer> lines = new HashMap<>();
        int line = 0;
        for (AbstractInsnNode node : original) {
            if (node instanceof LabelNode && !(node.getNext() instanceof LineNumberNode)) lines.put(node, line);
            if (node instanceof LineNumberNode) line = ((LineNumberNode) node).line;
            Integer top = node instanceof JumpInsnNode ? lines.remove(((JumpInsnNode) node).label) : null;
            if (top == null) continue;
            Code.insertAt(method, ((JumpInsnNode) node).label, Code.hook(listener, "line", "(I)V", top));
        }
    }

    private void add(InsnList opening, int firstLine) {
        // No handler may span the call of `super`, so a constructor is followed from there.
        int from = method.name.equals("<init>") ? afterSuperCall() : 0;
        int line = firstLine;
        for (int place = 0; place < original.length; place++) {
            if (place >= from) follow(original[place], place);
            else if (original[place] instanceof LineNumberNode) line = ((LineNumberNode) original[place]).line;
        }
        for (LocalVariableNode variable : method.localVariables) {
            boolean given = places.get(variable.start) == 0 && !variable.name.contains("$");
            if (given) opening.add(report(variable, whole ? "argument" : "given"));
        }
        if (from > 0) opening.add(Code.hook(listener, "line", "(I)V", line));
        LabelNode start = new LabelNode();
        opening.add(start);
        if (from == 0) method.instructions.insert(opening);
        else method.instructions.insert(original[from - 1], opening);

        LabelNode handler = new LabelNode();
        method.instructions.add(handler);
        method.instructions.add(new FrameNode(F_NEW, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"}));
        if (whole) method.instructions.add(new InsnNode(DUP));
        method.instructions.add(whole ? Code.hook(listener, "raised", "(Ljava/lang/Throwable;)V") : leave());
        method.instructions.add(new InsnNode(ATHROW));
        method.tryCatchBlocks.add(new TryCatchBlockNode(start, handler, handler, null));
    }

    private void follow(AbstractInsnNode node, int place) {
        int opcode = node.getOpcode();
        if (node instanceof LineNumberNode) {
            Code.insertAt(method, node, Code.hook(listener, "line", "(I)V", ((LineNumberNode) node).line));
        } else if (opcode == IINC || (opcode >= ISTORE && opcode <= ASTORE)) {
            int slot = opcode == IINC ? ((IincInsnNode) node).var : ((VarInsnNode) node).var;
            LocalVariableNode variable = variableIn(slot, place);
            if (variable != null) method.instructions.insert(node, report(variable, "assigned"));
        } else if (opcode == GETSTATIC || opcode == PUTSTATIC) {
            FieldInsnNode field = (FieldInsnNode) node;
            if (ownClasses.contains(field.owner) && !field.name.contains("$")) {
                method.instructions.insert(node, report(field, opcode == GETSTATIC ? "readStatic" : "assigned"));
            }
        } else if (Code.returns(node)) {
            method.instructions.insertBefore(node, whole ? reportResult() : leave());
        }
    }

    /** A variable's range starts just after its first store, and may end just after its last. */
    private LocalVariableNode variableIn(int slot, int store) {
        int next = store + 1;
        while (next < original.length && original[next].getOpcode() < 0) next++;
        LocalVariableNode found = null;
        for (LocalVariableNode variable : method.localVariables) {
            if (variable.index != slot || variable.name.contains("$")) continue;
            int opcode = original[store].getOpcode();
            boolean fits = Type.getType(variable.desc).getOpcode(ISTORE) == (opcode == IINC ? ISTORE : opcode);
            if (fits && places.get(variable.start) < next && store < places.get(variable.end)) found = variable;
        }
        return found;
    }

    private InsnList report(LocalVariableNode variable, String hook) {
        Type type = Type.getType(variable.desc);
        InsnList code = new InsnList();
        code.add(new VarInsnNode(type.getOpcode(ILOAD), variable.index));
        box(type, code);
        code.add(Code.hook(listener, hook, NAMED_VALUE, variable.name));
        return code;
    }

    private InsnList report(FieldInsnNode field, String hook) {
        InsnList code = new InsnList();
        code.add(new FieldInsnNode(GETSTATIC, field.owner, field.name, field.desc));
        box(Type.getType(field.desc), code);
        code.add(Code.hook(listener, hook, NAMED_VALUE, field.name));
        return code;
    }

    private InsnList leave() {
        return Code.hook(listener, "leave", "()V");
    }

    private InsnList reportResult() {
        Type type = Type.getReturnType(method.desc);
        InsnList code = new InsnList();
        if (method.name.equals("<init>")) code.add(new VarInsnNode(ALOAD, 0));
        else if (type.getSort() == Type.VOID) return Code.hook(listener, "returnedNothing", "()V");
        else code.add(new InsnNode(type.getSize() == 2 ? DUP2 : DUP));
        box(type, code);
        code.add(Code.hook(listener, "returned", "(Ljava/lang/Object;)V"));
        return code;
    }

    private static void box(Type type, InsnList code) {
        if (type.getSort() == Type.VOID || type.getSort() >= BOXES.length) return;
        String box = "java/lang/" + BOXES[type.getSort()];
        code.add(new MethodInsnNode(INVOKESTATIC, box, "valueOf", "(" + type + ")L" + box + ";", false));
    }

    private int afterSuperCall() {
        int unbuilt = 0;
        for (int place = 0; place < original.length; place++) {
            if (original[place].getOpcode() == NEW) unbuilt++;
            boolean builds = original[place] instanceof MethodInsnNode
                    && ((MethodInsnNode) original[place]).name.equals("<init>");
            if (builds && unbuilt-- == 0) return place + 1;
        }
        throw new IllegalStateException("A constructor of " + owner.name + " calls no other.");
    }
}
