package paper;

import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import org.mozilla.javascript.Context;
import org.mozilla.javascript.EvaluatorException;
import org.mozilla.javascript.optimizer.Codegen;

/** Compiles a script to a class, and never runs it. */
public final class Rhino {
    private static final Context CONTEXT = Context.enter();
    private static final Field SERIAL_NUMBER = serialNumber();
    private static final Stage STAGE = new Stage(Rhino::accepts);

    private Rhino() {}

    /** It goes into each class's name and so into hash tables, which would make traces unstable. */
    private static Field serialNumber() {
        try {
            Field field = Codegen.class.getDeclaredField("globalSerialClassCounter");
            field.setAccessible(true);
            return field;
        } catch (NoSuchFieldException e) {
            throw new IllegalStateException(e);
        }
    }

    private static boolean accepts(byte[] input) throws IllegalAccessException {
        SERIAL_NUMBER.setInt(null, 0);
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
