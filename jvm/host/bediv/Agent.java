package bediv;

import java.io.File;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;

/**
 * Starts the instrumenting. This package is on the boot class path, where every class can see it.
 * So the code that needs ASM has a loader of its own, and cannot clash with the subject's ASM.
 */
public final class Agent {
    private static Instrumentation instrumentation;
    static long counters;

    private Agent() {}

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
    }

    /** Called from C, with the class scan's lines on classes and the address of counter 0. */
    static void measure(String jar, byte[] index, long address) throws Exception {
        counters = address;
        Probe.initialise();
        ClassLoader loader = new URLClassLoader(new URL[] {new File(jar).toURI().toURL()}, null);
        instrumentation.addTransformer(
            loader.loadClass("bediv.agent.Transformer")
                .asSubclass(ClassFileTransformer.class)
                .getConstructor(String.class)
                .newInstance(new String(index, StandardCharsets.UTF_8)));
    }
}
