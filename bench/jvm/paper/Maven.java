package paper;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.apache.maven.model.io.DefaultModelReader;

/** Reads a POM into a model. */
public final class Maven {
    private static final Stage STAGE = new Stage(Maven::accepts);

    private Maven() {}

    private static boolean accepts(byte[] input) {
        try {
            new DefaultModelReader().read(new ByteArrayInputStream(input), null);
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    public static boolean run(byte[] input) throws Exception {
        return STAGE.run(input);
    }
}
