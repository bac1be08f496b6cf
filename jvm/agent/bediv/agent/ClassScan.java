package bediv.agent;

import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.zip.CRC32;

/**
 * Numbers the subject's branches before any worker starts. The arguments are the target, the class
 * path and the prefixes. It prints a line "root PATH" for each file or folder that the result
 * depends on, and then a listing. If it fails, it prints the reason.
 *
 * <p>The listing's own lines are "target DESCRIPTOR CLASS", "class FIRST CHECKSUM NAME" before each
 * class's counters, and "contents CHECKSUM", which covers the unmeasured classes too.
 */
public final class ClassScan {
    private ClassScan() {}

    public static void main(String[] arguments) throws Exception {
        List<String> prefixes = List.of(arguments).subList(2, arguments.length);
        String answer;
        int status = 0;
        try {
            answer = scan(arguments[0], List.of(arguments[1].split(":")), prefixes);
        } catch (Refusal refusal) {
            answer = refusal.getMessage();
            status = 1;
        } catch (Exception | LinkageError | OutOfMemoryError e) {
            answer = "the classes could not be scanned: " + e;
            status = 1;
        }
        System.out.write(answer.getBytes(StandardCharsets.UTF_8));
        System.out.flush();
        System.exit(status);
    }

    private static String scan(String target, List<String> classpath, List<String> prefixes)
        throws Exception {
        for (String part : List.of("ClassReader", "commons/AnalyzerAdapter")) {
            if (ClassScan.class.getResource("/org/objectweb/asm/" + part + ".class") == null) {
                throw new Refusal("ASM is not where it was when bediv-jvm was built. Install it "
                                  + "(libasm-java), or build bediv again.");
            }
        }
        ClassFiles files = new ClassFiles();
        files.addModules(prefixes);
        Set<String> ofJdk = new HashSet<>(files.classes.keySet());
        for (String entry : classpath) {
            files.addRoot(Path.of(entry));
        }
        StringBuilder out = new StringBuilder();
        for (Path root : files.roots) {
            out.append(Instrumenter.line("root", root.toString()));
        }
        out.append("bediv-listing 1\n");
        out.append(Instrumenter.line("target", Target.find(target, classpath)));
        for (String prefix : prefixes) {
            if (files.classes.keySet().stream().noneMatch(name -> isUnder(name, prefix))) {
                throw new Refusal("--instrument " + prefix + " matches no class on the class path, "
                                  + "nor any in the JDK outside java.base");
            }
        }
        CRC32 contents = new CRC32();
        int count = 0;
        for (Map.Entry<String, Callable<InputStream>> file : files.classes.entrySet()) {
            String name = file.getKey();
            boolean isMeasured =
                prefixes.isEmpty() || prefixes.stream().anyMatch(prefix -> isUnder(name, prefix));
            if (!isMeasured && ofJdk.contains(name)) {
                continue;
            }
            try (InputStream stream = file.getValue().call()) {
                byte[] bytes = stream.readAllBytes();
                contents.update(bytes);
                count += isMeasured ? list(name, bytes, count, out) : 0;
            }
        }
        return out.append("contents " + Long.toHexString(contents.getValue()) + "\n").toString();
    }

    private static boolean isUnder(String name, String prefix) {
        return name.replace('/', '.').startsWith(prefix);
    }

    /** A damaged or misplaced file is left to the JVM, which may never want it. */
    private static int list(String name, byte[] bytes, int first, StringBuilder out) {
        try {
            if (!Instrumenter.nameIn(bytes).equals(name)) {
                return 0;
            }
            StringBuilder own = new StringBuilder();
            int count = Instrumenter.list(bytes, own);
            String key = "class " + first + " " + Instrumenter.checksum(bytes);
            out.append(Instrumenter.line(key, name)).append(own);
            return count;
        } catch (RuntimeException e) {
            return 0;
        }
    }
}
