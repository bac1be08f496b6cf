package bediv;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Stacks in the form that the engine takes: for each frame a line of function, tab and place. */
final class Stacks {
    private static final int MOST_FRAMES = 128;
    private static final String[] LIBRARY =
        {"java.", "javax.", "sun.", "com.sun.", "jdk.internal."};
    private static final Thread MAIN = Thread.currentThread();

    /** The first sample, less the frames that have returned since. */
    private static StackTraceElement[] lasting;

    private Stacks() {}

    /** Called from C, in a thread that is leaving through System.exit or Runtime.halt. */
    static byte[] current() {
        StackTraceElement[] frames = new Throwable().getStackTrace();
        return format(Arrays.copyOfRange(frames, 1, frames.length));
    }

    /** Called from C. The innermost frame that all samples have holds the case's loop. */
    static byte[] sample(boolean isFirst) {
        StackTraceElement[] frames = MAIN.getStackTrace();
        lasting = isFirst || lasting == null ? frames : narrow(lasting, frames);
        return format(lasting);
    }

    /** Stacks are matched from the outside in, so one whose outer end is cut off says nothing. */
    private static StackTraceElement[] narrow(StackTraceElement[] kept, StackTraceElement[] seen) {
        int at = kept.length - 1;
        int other = seen.length - 1;
        if (at < 0 || other < 0 || !isSameMethod(kept[at], seen[other])) {
            return kept;
        }
        while (at > 0 && other > 0 && kept[at].getLineNumber() == seen[other].getLineNumber()
               && isSameMethod(kept[at - 1], seen[other - 1])) {
            at--;
            other--;
        }
        return Arrays.copyOfRange(kept, at, kept.length);
    }

    private static boolean isSameMethod(StackTraceElement one, StackTraceElement other) {
        return one.getMethodName().equals(other.getMethodName())
            && one.getClassName().equals(other.getClassName());
    }

    static byte[] format(StackTraceElement[] frames) {
        StringBuilder out = new StringBuilder();
        for (int i = 0; i < Math.min(frames.length, MOST_FRAMES); i++) {
            out.append(isLibrary(frames[i].getClassName()) ? "\t" : "")
                .append(onOneLine(frames[i].getClassName() + "." + frames[i].getMethodName()))
                .append('\t')
                .append(onOneLine(place(frames[i])))
                .append('\n');
        }
        return out.toString().getBytes(StandardCharsets.UTF_8);
    }

    private static boolean isLibrary(String name) {
        for (String prefix : LIBRARY) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    /** The source file from its package on, as in branches.csv. */
    static String place(StackTraceElement frame) {
        String path = frame.getClassName().replace('.', '/');
        String file = frame.getFileName();
        String folder = path.substring(0, path.lastIndexOf('/') + 1);
        return (file == null ? path + ".class" : folder + file)
            + (frame.getLineNumber() > 0 ? ":" + frame.getLineNumber() : "");
    }

    static String onOneLine(String text) {
        return text.replace('\n', ' ').replace('\r', ' ').replace('\t', ' ').replace('\0', ' ');
    }
}
