package bediv.agent;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.Map;

/**
 * Instruments the classes that the class scan found, under the numbers that it gave them. So the order
 * of loading does not matter, and a class that the subject makes as it runs is left alone.
 */
public final class Transformer implements ClassFileTransformer {
    private final Map<String, String[]> classes = new HashMap<>();

    /** Each line is "class FIRST CHECKSUM NAME". */
    public Transformer(String index) {
        for (String line : index.split("\n")) {
            String[] words = line.split(" ", 4);
            classes.put(words[3], words);
        }
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined,
                            ProtectionDomain domain, byte[] bytes) {
        String[] words = classes.get(name);
        return words != null && words[2].equals(Instrumenter.checksum(bytes))
            ? Instrumenter.rewrite(bytes, Integer.parseInt(words[1]))
            : null;
    }
}
