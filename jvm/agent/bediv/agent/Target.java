package bediv.agent;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.objectweb.asm.Type;

/** Finds the method that --target names. None of the subject's code runs. */
final class Target {
    private static final String RULE =
        "A target is public and static, takes one byte[] or String, and returns boolean or void.";

    private Target() {}

    /** Returns the method's descriptor and its class, as JNI wants them. */
    static String find(String target, List<String> classpath) throws Refusal, IOException {
        URL[] urls = new URL[classpath.size()];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = new File(classpath.get(i)).toURI().toURL();
        }
        String name = target.substring(0, target.lastIndexOf('.'));
        try (URLClassLoader loader =
                 new URLClassLoader(urls, ClassLoader.getPlatformClassLoader())) {
            Class<?> owner = load(name, loader);
            if (owner == null) {
                String hint = load(target, loader) != null ? "; add a method to the class " + target
                                                           : "";
                throw new Refusal("there is no class " + name + " on the class path "
                                  + String.join(":", classpath) + hint);
            }
            Method method = pick(owner, target.substring(name.length() + 1));
            return Type.getMethodDescriptor(method) + " " + Type.getInternalName(owner);
        } catch (NoClassDefFoundError e) {
            throw new Refusal("the class " + name + " needs a class that is not on the class path: "
                              + e.getMessage().replace('/', '.'));
        } catch (LinkageError | SecurityException e) {
            throw new Refusal("the class " + name + " does not load: " + e);
        }
    }

    /** Outer.Inner will do for Outer$Inner. */
    private static Class<?> load(String name, ClassLoader loader) {
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException e) {
            int dot = name.lastIndexOf('.');
            return dot < 0 ? null
                           : load(name.substring(0, dot) + "$" + name.substring(dot + 1), loader);
        }
    }

    private static boolean fits(Method method) {
        Class<?>[] takes = method.getParameterTypes();
        return Modifier.isPublic(method.getModifiers()) && Modifier.isStatic(method.getModifiers())
            && takes.length == 1 && (takes[0] == byte[].class || takes[0] == String.class)
            && (method.getReturnType() == boolean.class || method.getReturnType() == void.class);
    }

    /** Of two overloads, the one for bytes wins. */
    private static Method pick(Class<?> owner, String name) throws Refusal {
        Method found = null;
        Set<String> fitting = new TreeSet<>();
        for (Method method : owner.getMethods()) {
            if (!fits(method)) {
                continue;
            }
            fitting.add(method.getName());
            if (method.getName().equals(name)
                && (found == null || method.getParameterTypes()[0] == byte[].class)) {
                found = method;
            }
        }
        if (found != null) {
            return found;
        }
        for (Method method : owner.getDeclaredMethods()) {
            if (method.getName().equals(name)) {
                throw new Refusal("'" + method + "' cannot be a target. " + RULE);
            }
        }
        throw new Refusal("the class " + owner.getName() + " has no method " + name + ". "
                          + (fitting.isEmpty() ? RULE
                                               : "Its targets are: " + String.join(", ", fitting)));
    }
}
