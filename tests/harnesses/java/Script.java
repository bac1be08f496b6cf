import org.mozilla.javascript.Context;
import org.mozilla.javascript.EvaluatorException;

/** Compiles JavaScript in Rhino. A script is valid if it compiles. */
public class Script {
    public static boolean compiles(String text) {
        try {
            Context.enter().compileString(text, "input", 1, null);
            return true;
        } catch (EvaluatorException e) {
            return false;
        } finally {
            Context.exit();
        }
    }
}
