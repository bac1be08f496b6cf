package paper;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * What the benchmarks need around a driver. Both parts are for the search's JVM alone:
 *
 * <p>-Dwarm.inputs=FOLDER and -Dwarm.seconds=N run those inputs in a loop before the first case.
 *
 * <p>-Dclock=FILE keeps two 64-bit numbers there: the nanoseconds since the first case began, and
 * those of them that were spent in the driver.
 */
final class Stage {
    interface Driver {
        boolean accepts(byte[] input) throws Exception;
    }

    private final Driver driver;
    private LongBuffer clock;
    private long started;

    Stage(Driver driver) {
        this.driver = driver;
        String inputs = System.getProperty("warm.inputs");
        String clockFile = System.getProperty("clock");
        try {
            if (inputs != null && isMeasured()) {
                warmUp(new File(inputs), Long.getLong("warm.seconds"));
            }
            if (clockFile != null && isMeasured()) {
                openClock(clockFile);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean isMeasured() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments().stream().anyMatch(
            option -> option.startsWith("-javaagent:"));
    }

    private void warmUp(File folder, long seconds) throws IOException {
        List<byte[]> inputs = new ArrayList<>();
        File[] files = folder.listFiles();
        Arrays.sort(files);
        for (File file : files) {
            inputs.add(Files.readAllBytes(file.toPath()));
        }
        long end = System.nanoTime() + seconds * 1_000_000_000L;
        for (int turn = 0; System.nanoTime() < end; turn++) {
            try {
                driver.accepts(inputs.get(turn % inputs.size()));
            } catch (Exception e) {
                throw new IllegalStateException("an input of the warm-up fails", e);
            }
        }
    }

    private void openClock(String path) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path, "rw")) {
            clock = file.getChannel()
                        .map(FileChannel.MapMode.READ_WRITE, 0, 2 * Long.BYTES)
                        .order(ByteOrder.nativeOrder())
                        .asLongBuffer();
        }
    }

    boolean run(byte[] input) throws Exception {
        if (clock == null) {
            return driver.accepts(input);
        }
        long before = System.nanoTime();
        started = started == 0 ? before : started;
        try {
            return driver.accepts(input);
        } finally {
            long after = System.nanoTime();
            clock.put(0, after - started).put(1, clock.get(1) + after - before);
        }
    }
}
