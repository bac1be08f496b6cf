package bediv;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** An uncaught throwable, as C reads it. It is known by its first cause, where the fault lies. */
final class Failure {
    /** In the order of the kinds in {@code struct thrown}. */
    private enum Kind { CRASH, STACK_OVERFLOW, OUT_OF_MEMORY }

    private static final int MOST_CAUSES = 16;
    private static final int LONGEST_MESSAGE = 300;

    final int kind;
    final boolean isSurvived;
    final byte[] type;
    final byte[] cause;
    final byte[] place;
    final byte[] frames;
    /** All that Java would print, if that says more than the rest. Otherwise empty. */
    final byte[] details;

    Failure(Throwable thrown, boolean wantsDetails) {
        List<Throwable> chain = new ArrayList<>();
        StackTraceElement[] stack = {};
        boolean breaksClass = false;
        for (Throwable link = thrown; link != null && chain.size() < MOST_CAUSES;
             link = link.getCause()) {
            StackTraceElement[] own = link.getStackTrace();
            stack = own.length > 0 ? own : stack;
            breaksClass |= link instanceof ExceptionInInitializerError || isInitialising(own);
            chain.add(link);
        }
        Throwable first = chain.get(chain.size() - 1);
        Kind itsKind = first instanceof StackOverflowError ? Kind.STACK_OVERFLOW
            : first instanceof OutOfMemoryError            ? Kind.OUT_OF_MEMORY
                                                           : Kind.CRASH;
        String summary =
            summarise(thrown) + (first == thrown ? "" : ", caused by " + summarise(first));
        kind = itsKind.ordinal();
        // A class whose initialiser has failed is useless for as long as the JVM lives.
        isSurvived = itsKind != Kind.OUT_OF_MEMORY && !breaksClass;
        type = bytes(first.getClass().getName());
        cause = bytes(summary);
        place = bytes(stack.length > 0 ? Stacks.place(stack[0]) : "an unknown place");
        frames = Stacks.format(stack);
        boolean saysMore = first != thrown || !summary.equals(describe(thrown));
        details = bytes(wantsDetails && saysMore ? print(thrown) : "");
    }

    private static boolean isInitialising(StackTraceElement[] stack) {
        for (StackTraceElement frame : stack) {
            if (frame.getMethodName().equals("<clinit>")) {
                return true;
            }
        }
        return false;
    }

    /** A message is the subject's code too, and may throw. */
    private static String describe(Throwable thrown) {
        String name = thrown.getClass().getName();
        try {
            String message = thrown.getMessage();
            return message == null ? name : name + ": " + message;
        } catch (RuntimeException | StackOverflowError e) {
            return name;
        }
    }

    private static String summarise(Throwable thrown) {
        String text = describe(thrown);
        int end = text.indexOf('\n');
        end = Math.min(end < 0 ? text.length() : end, LONGEST_MESSAGE);
        return Stacks.onOneLine(text.substring(0, end)).trim();
    }

    private static String print(Throwable thrown) {
        StringWriter text = new StringWriter();
        try {
            thrown.printStackTrace(new PrintWriter(text));
        } catch (RuntimeException | StackOverflowError e) {
            text.write("(the rest cannot be printed)");
        }
        return text.toString();
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
