package paper;

import java.nio.charset.StandardCharsets;
import javax.script.Compilable;
import javax.script.ScriptEngineFactory;
import javax.script.ScriptEngineManager;
import javax.script.ScriptException;

/** Compiles a script in a fresh engine, and never runs it. The JDKs after 14 have no Nashorn. */
public final class Nashorn {
    private static final ScriptEngineFactory FACTORY =
        new ScriptEngineManager().getEngineByName("nashorn").getFactory();
    private static final Stage STAGE = new Stage(Nashorn::accepts);

    private Nashorn() {}

    private static boolean accepts(byte[] input) {
        try {
            Compilable engine = (Compilable) FACTORY.getScriptEngine();
            engine.compile(new String(input, StandardCharsets.UTF_8));
            return true;
        } catch (ScriptException e) {
            return false;
        }
    }

    public static boolean run(byte[] input) throws Exception {
        return STAGE.run(input);
    }
}
