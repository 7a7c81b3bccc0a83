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

/** Makes the JDK's ways to the outside call `Guard` first. The security manager is gone from newer JDKs. */
final class Guards implements ClassFileTransformer, Opcodes {
    private static final String PATH = "(Ljava/nio/file/Path;";
    private static final String ADDRESS = "(Ljava/net/SocketAddress;";

    /** A method of `Guard` to call with some local variables, in the methods whose name and descriptor start so. */
    private static final class Check {
        final String start;
        final String guard;
        final int[] slots;

        Check(String start, String guard, int[] slots) {
            this.start = start;
            this.guard = guard;
            this.slots = slots;
        }
    }

    private final Map<String, List<Check>> checks = new HashMap<>();

    static void install(Instrumentation instrumentation, boolean network, boolean nativeCode) throws Exception {
        Class.forName("inquest.hooks.Guard", true, null);
        Guards guards = new Guards();
        guards.guardFiles();
        guards.add("java/lang/ProcessImpl", "start([Ljava/lang/String;", "start", 0);
        guards.add("java/lang/Runtime", "exit( halt(", "exit", 1);
        if (network) guards.guardNetwork();
        if (nativeCode) {
            guards.add("java/lang/Runtime", "load0( loadLibrary0(", "load", 1, 2);
            guards.add("jdk/internal/foreign/abi/AbstractLinker", "downcallHandle(", "callForeign");
        }
        Module base = Object.class.getModule();
        Set<Module> hooks = Set.of(inquest.hooks.Guard.class.getModule());
        instrumentation.redefineModule(base, hooks, Map.of(), Map.of(), Set.of(), Map.of());
        instrumentation.addTransformer(guards, true);
        List<Class<?>> loaded = new ArrayList<>();
        for (Class<?> each : instrumentation.getAllLoadedClasses()) {
            if (guards.checks.containsKey(each.getName().replace('.', '/'))) loaded.add(each);
        }
        instrumentation.retransformClasses(loaded.toArray(new Class<?>[0]));
    }

    private void guardFiles() {
        add("java/io/FileOutputStream", "<init>(Ljava/io/File;Z", "write", 1);
        add("java/io/RandomAccessFile", "<init>(Ljava/io/File;Ljava/lang/String;", "open", 1, 2);
        String changes = "delete( deleteOnExit( createNewFile( renameTo( setLastModified( setReadOnly(";
        add("java/io/File", changes + " setWritable( setReadable( setExecutable(", "write", 0);
        add("java/io/File", "renameTo(", "write", 1);
        add("java/io/File", "mkdir(", "makeFolder", 0);
        add("java/io/File", "createTempFile(Ljava/lang/String;Ljava/lang/String;Ljava/io/File;", "write", 2);
        Class<?> provider = FileSystems.getDefault().provider().getClass();
        for (; provider.getName().startsWith("sun."); provider = provider.getSuperclass()) {
            String name = provider.getName().replace('.', '/');
            add(name, "newByteChannel( newFileChannel( newAsynchronousFileChannel(", "open", 1, 2);
            add(name, "implDelete( move( createSymbolicLink( createLink( setAttribute(", "write", 1);
            add(name, "copy( move( createLink(", "write", 2);
            add(name, "createDirectory(", "makeFolder", 1);
        }
        add("java/nio/file/Files", "setPosixFilePermissions" + PATH + " setOwner( setLastModifiedTime(", "write", 0);
        add("java/lang/ProcessHandleImpl", "destroyProcess(", "signal");
    }

    private void guardNetwork() {
        add("java/net/Socket", "connect" + ADDRESS + "I", "connect", 1);
        add("sun/nio/ch/SocketChannelImpl", "connect" + ADDRESS + " blockingConnect" + ADDRESS, "connect", 1);
        add("sun/nio/ch/SocketAdaptor", "connect" + ADDRESS + "I", "connect", 1);
        add("sun/nio/ch/AsynchronousSocketChannelImpl", "connect" + ADDRESS, "connect", 1);
        add("sun/nio/ch/DatagramChannelImpl", "connect" + ADDRESS, "connect", 1);
        add("sun/nio/ch/DatagramChannelImpl", "send(Ljava/nio/ByteBuffer;Ljava/net/SocketAddress;", "connect", 2);
        add("java/net/DatagramSocket", "send(", "connect", 1);
        for (String server : List.of("java/net/ServerSocket", "sun/nio/ch/ServerSocketChannelImpl",
                "sun/nio/ch/AsynchronousServerSocketChannelImpl")) {
            add(server, "bind" + ADDRESS + "I", "bound", 0);
        }
    }

    private void add(String className, String starts, String guard, int... slots) {
        if (!checks.containsKey(className)) checks.put(className, new ArrayList<>());
        for (String start : starts.split(" ")) checks.get(className).add(new Check(start, guard, slots));
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        List<Check> wanted = loader == null ? checks.get(name) : null;
        if (wanted == null) return null;
        try {
            return guarded(bytes, wanted);
        } catch (RuntimeException error) {
            // The JVM would carry on with the class unguarded.
            System.err.println("Inquest cannot guard " + name + " on this JDK: " + error);
            Runtime.getRuntime().halt(1);
            throw error;
        }
    }

    private static byte[] guarded(byte[] bytes, List<Check> wanted) {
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
            if (!check.guard.equals("bound")) call();
        }

        @Override
        public void visitInsn(int opcode) {
            if (check.guard.equals("bound") && (opcode == RETURN || opcode == ARETURN)) call();
            super.visitInsn(opcode);
        }

        private void call() {
            boolean number = check.guard.equals("exit");
            for (int slot : check.slots) super.visitVarInsn(number ? ILOAD : ALOAD, slot);
            String parameters = (number ? "I" : "Ljava/lang/Object;").repeat(check.slots.length);
            super.visitMethodInsn(INVOKESTATIC, "inquest/hooks/Guard", check.guard, "(" + parameters + ")V", false);
        }
    }
}
