package paper;

import java.io.ByteArrayInputStream;
import java.util.logging.LogManager;
import org.apache.tomcat.util.descriptor.web.WebXml;
import org.apache.tomcat.util.descriptor.web.WebXmlParser;
import org.xml.sax.InputSource;

/** Parses a web.xml, with external entities blocked. */
public final class Tomcat {
    // Each refusal would be printed with its stack.
    static {
        LogManager.getLogManager().reset();
    }

    private static final Stage STAGE = new Stage(Tomcat::accepts);

    private Tomcat() {}

    private static boolean accepts(byte[] input) {
        InputSource source = new InputSource(new ByteArrayInputStream(input));
        return new WebXmlParser(false, false, true).parseWebXml(source, new WebXml(), false);
    }

    public static boolean run(byte[] input) throws Exception {
        return STAGE.run(input);
    }
}
