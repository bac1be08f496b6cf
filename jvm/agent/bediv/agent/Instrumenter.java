package bediv.agent;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.AnalyzerAdapter;

/** One walk over a class serves to list its counters and to add them, so the two always agree. */
final class Instrumenter extends ClassVisitor {
    private static final int VERSION_AT = 7;

    private final List<Branches> methods = new ArrayList<>();
    private final Set<String> tooLarge;
    private final int first;
    private int version;
    private String name;
    private String source;

    private Instrumenter(ClassWriter writer, int first, Set<String> tooLarge) {
        super(Opcodes.ASM9, writer);
        this.first = first;
        this.tooLarge = tooLarge;
    }

    static String checksum(byte[] bytes) {
        CRC32 sum = new CRC32();
        sum.update(bytes);
        return Long.toHexString(sum.getValue());
    }

    static String nameIn(byte[] bytes) {
        return read(bytes).getClassName();
    }

    /** Appends the class's part of a listing, and returns how many counters that has. */
    static int list(byte[] bytes, StringBuilder out) {
        Instrumenter walk = new Instrumenter(null, 0, Set.of());
        read(bytes).accept(walk, ClassReader.SKIP_FRAMES);
        String folder = walk.name.substring(0, walk.name.lastIndexOf('/') + 1);
        out.append(line("file", walk.source == null ? walk.name + ".class" : folder + walk.source));
        for (Branches method : walk.methods) {
            out.append(line("function", walk.name.replace('/', '.') + "." + method.name));
            method.list(out);
        }
        return walk.end();
    }

    /** The JVM allows any character in a name. */
    static String line(String key, String value) {
        return key + " " + value.replace('\n', ' ') + "\n";
    }

    /** A method that would pass the JVM's limit of 64 KiB stays as it is, and keeps its numbers. */
    static byte[] rewrite(byte[] bytes, int first) {
        ClassReader reader = read(bytes);
        Set<String> tooLarge = new HashSet<>();
        while (true) {
            ClassWriter writer = new ClassWriter(reader, 0);
            reader.accept(new Instrumenter(writer, first, tooLarge), ClassReader.EXPAND_FRAMES);
            try {
                byte[] result = writer.toByteArray();
                result[VERSION_AT] = bytes[VERSION_AT];
                return result;
            } catch (MethodTooLargeException e) {
                if (!tooLarge.add(e.getMethodName() + e.getDescriptor())) {
                    throw e;
                }
            }
        }
    }

    /** ASM refuses a version that is newer than itself, though instructions hardly ever change. */
    private static ClassReader read(byte[] bytes) {
        byte[] copy = bytes.clone();
        copy[VERSION_AT] = (byte) Math.min(copy[VERSION_AT] & 0xff, Opcodes.V17);
        return new ClassReader(copy);
    }

    private int end() {
        return methods.isEmpty() ? first : methods.get(methods.size() - 1).end();
    }

    @Override
    public void visit(int itsVersion, int access, String itsName, String signature, String parent,
                      String[] interfaces) {
        version = itsVersion & 0xffff;
        name = itsName;
        super.visit(itsVersion, access, itsName, signature, parent, interfaces);
    }

    @Override
    public void visitSource(String file, String debug) {
        source = file;
        super.visitSource(file, debug);
    }

    @Override
    public MethodVisitor visitMethod(int access, String method, String descriptor, String signature,
                                     String[] exceptions) {
        MethodVisitor writer = super.visitMethod(access, method, descriptor, signature, exceptions);
        if ((access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE)) != 0) {
            return writer;
        }
        if (method.equals("<clinit>")) {
            return markInitialiser(writer);
        }
        // Before Java 7 the JVM does without frames, and code may have jumps that they cannot tell.
        MethodVisitor next = writer == null || version < Opcodes.V1_7
            ? writer
            : new AnalyzerAdapter(name, access, method, descriptor, writer);
        boolean isKept = tooLarge.contains(method + descriptor);
        methods.add(new Branches(method, end(), isKept ? writer : next, !isKept));
        return methods.get(methods.size() - 1);
    }

    /** It runs once in a JVM's life, so its branches are no behaviour of any one case. */
    private MethodVisitor markInitialiser(MethodVisitor writer) {
        if (tooLarge.contains("<clinit>()V")) {
            return writer;
        }
        return new MethodVisitor(api, writer) {
            @Override
            public void visitCode() {
                super.visitCode();
                visitMethodInsn(Opcodes.INVOKESTATIC, Branches.PROBE, "initialise", "()V", false);
            }
        };
    }
}
