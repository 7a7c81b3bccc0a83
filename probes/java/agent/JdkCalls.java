package inquest.agent;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.file.FileSystems;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Makes methods of the JDK call a hook before their own work. */
final class JdkCalls implements ClassFileTransformer, Opcodes {
    /** A static method to call with some local variables, in the methods whose name and descriptor start so. */
    private static final class Check {
        final String start;
        final String owner;
        final String method;
        final int[] slots;

        Check(String start, String owner, String method, int[] slots) {
            this.start = start;
            this.owner = owner;
            this.method = method;
            this.slots = slots;
        }
    }

    /** The methods of one class of hooks. */
    final class Hooks {
        private final String owner;

        private Hooks(Class<?> owner) {
            this.owner = owner.getName().replace('.', '/');
        }

        void add(String className, String starts, String method, int... slots) {
            if (!checks.containsKey(className)) checks.put(className, new ArrayList<>());
            for (String start : starts.split(" ")) checks.get(className).add(new Check(start, owner, method, slots));
        }
    }

    private final Map<String, List<Check>> checks = new HashMap<>();

    Hooks of(Class<?> owner) {
        return new Hooks(owner);
    }

    static List<String> fileSystemProviders() {
        List<String> names = new ArrayList<>();
        Class<?> provider = FileSystems.getDefault().provider().getClass();
        for (; provider.getName().startsWith("sun."); provider = provider.getSuperclass()) {
            names.add(provider.getName().replace('.', '/'));
        }
        return names;
    }

    void install(Instrumentation instrumentation) throws Exception {
        if (checks.isEmpty()) return;
        Module base = Object.class.getModule();
        Set<Module> hooks = Set.of(inquest.hooks.Guard.class.getModule());
        instrumentation.redefineModule(base, hooks, Map.of(), Map.of(), Set.of(), Map.of());
        instrumentation.addTransformer(this, true);
        List<Class<?>> loaded = new ArrayList<>();
        for (Class<?> each : instrumentation.getAllLoadedClasses()) {
            if (checks.containsKey(each.getName().replace('.', '/'))) loaded.add(each);
        }
        instrumentation.retransformClasses(loaded.toArray(new Class<?>[0]));
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        List<Check> wanted = loader == null ? checks.get(name) : null;
        if (wanted == null) return null;
        try {
            return hooked(bytes, wanted);
        } catch (RuntimeException error) {
            // The JVM would carry on with the class unguarded.
            System.err.println("Inquest cannot guard " + name + " on this JDK: " + error);
            Runtime.getRuntime().halt(1);
            throw error;
        }
    }

    private static byte[] hooked(byte[] bytes, List<Check> wanted) {
        // ASM refuses class files that are newer than itself, although adding a call needs nothing new.
        byte[] readable = bytes.clone();
        readable[7] = (byte) Math.min(bytes[7], V21);
        ClassReader reader = new ClassReader(readable);
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        reader.accept(new ClassVisitor(ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(
                    int access, String name, String descriptor, String generic, String[] thrown) {
                MethodVisitor method = super.visitMethod(access, name, descriptor, generic, thrown);
                for (Check check : wanted) {
                    if ((name + descriptor).startsWith(check.start)) method = new Checked(method, check);
                }
                return method;
            }
        }, 0);
        byte[] result = writer.toByteArray();
        result[7] = bytes[7];
        return result;
    }

    private static final class Checked extends MethodVisitor {
        private final Check check;

        Checked(MethodVisitor next, Check check) {
            super(ASM9, next);
            this.check = check;
        }

        @Override
        public void visitCode() {
            super.visitCode();
            if (!check.method.equals("bound")) call();
        }

        @Override
        public void visitInsn(int opcode) {
            if (check.method.equals("bound") && (opcode == RETURN || opcode == ARETURN)) call();
            super.visitInsn(opcode);
        }

        private void call() {
            boolean number = check.method.equals("exit");
            for (int slot : check.slots) super.visitVarInsn(number ? ILOAD : ALOAD, slot);
            String parameters = (number ? "I" : "Ljava/lang/Object;").repeat(check.slots.length);
            super.visitMethodInsn(INVOKESTATIC, check.owner, check.method, "(" + parameters + ")V", false);
        }
    }
}
