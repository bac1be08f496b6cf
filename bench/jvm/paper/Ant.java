package paper;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.tools.ant.BuildException;
import org.apache.tools.ant.Project;
import org.apache.tools.ant.helper.ProjectHelperImpl;

/** Parses a build file, and never runs it. */
public final class Ant {
    private static final RandomAccessFile CONTENTS;
    private static final File FILE;
    private static final Stage STAGE;

    // Ant reads only files. This one has no name but its descriptor's, so a kill leaves nothing.
    static {
        try {
            Path path = Files.createTempFile(Path.of("/dev/shm"), "build", ".xml");
            CONTENTS = new RandomAccessFile(path.toFile(), "rw");
            FILE = descriptorOf(path);
            Files.delete(path);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        STAGE = new Stage(Ant::accepts);
    }

    private Ant() {}

    private static File descriptorOf(Path path) throws IOException {
        for (File link : new File("/proc/self/fd").listFiles()) {
            if (link.exists() && Files.isSameFile(link.toPath(), path)) {
                return link;
            }
        }
        throw new IOException("no descriptor is open on " + path);
    }

    private static boolean accepts(byte[] input) throws IOException {
        CONTENTS.seek(0);
        CONTENTS.write(input);
        CONTENTS.setLength(input.length);
        try {
            new ProjectHelperImpl().parse(new Project(), FILE);
            return true;
        } catch (BuildException e) {
            return false;
        }
    }

    public static boolean run(byte[] input) throws Exception {
        return STAGE.run(input);
    }
}
