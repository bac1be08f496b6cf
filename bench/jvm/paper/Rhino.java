package paper;

import java.nio.charset.StandardCharsets;
import org.mozilla.javascript.Context;
import org.mozilla.javascript.EvaluatorException;

/** Compiles a script to a class, and never runs it. */
public final class Rhino {
    private static final Context CONTEXT = Context.enter();
    private static final Stage STAGE = new Stage(Rhino::accepts);

    private Rhino() {}

    private static boolean accepts(byte[] input) {
        try {
            CONTEXT.compileString(new String(input, StandardCharsets.UTF_8), "input", 0, null);
            return true;
        } catch (EvaluatorException e) {
            return false;
        }
    }

    public static boolean run(byte[] input) throws Exception {
        return STAGE.run(input);
    }
}
