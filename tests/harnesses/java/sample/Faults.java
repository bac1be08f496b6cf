package sample;

import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;

/** Targets that fail in each way. With -Dstarts=FILE, each JVM adds a byte to that file. */
public final class Faults {
    private static final List<long[]> HOARD = new ArrayList<>();
    private static volatile long sink;

    static {
        if (System.getProperty("starts") != null) {
            try (FileOutputStream out = new FileOutputStream(System.getProperty("starts"), true)) {
                out.write('.');
            } catch (IOException e) {
                throw new AssertionError(e);
            }
        }
    }

    private static boolean has(byte[] data, char wanted) {
        for (byte each : data) {
            if (each == wanted) {
                return true;
            }
        }
        return false;
    }

    public static void twoTypes(byte[] data) {
        if (has(data, 'x') || has(data, 'y')) {
            raise(has(data, 'x'));
        }
    }

    private static void raise(boolean isFirst) {
        throw isFirst ? new IllegalStateException("x \u001b[31m") : new ArithmeticException("y");
    }

    public static void wrapped(byte[] data) {
        try {
            sink = has(data, 'x') ? Integer.parseInt("x") : 0;
        } catch (NumberFormatException e) {
            throw new RuntimeException("outer\nsecond line", e);
        }
    }

    public static void asserts(byte[] data) {
        assert !has(data, 'x');
    }

    public static void inThread(byte[] data) throws InterruptedException {
        if (has(data, 'x')) {
            Thread thread = new Thread(() -> raise(true));
            thread.start();
            thread.join();
        }
    }

    public static void recurs(byte[] data) {
        sink = has(data, 'x') ? ping(1) : 0;
    }

    private static long ping(long depth) {
        return pong(depth + 1) + 1;
    }

    private static long pong(long depth) {
        return ping(depth + 1) + 1;
    }

    public static void hoards(byte[] data) {
        while (has(data, 'x')) {
            HOARD.add(new long[16]);
        }
    }

    public static void exits(byte[] data) {
        if (has(data, 'x')) {
            System.exit(0);
        }
    }

    public static void spins(byte[] data) {
        while (has(data, 'x')) {
            sink += Long.toString(sink).length();
        }
    }

    public static void sleeps(byte[] data) throws InterruptedException {
        if (has(data, 'x')) {
            Thread.sleep(Long.MAX_VALUE);
        }
    }

    public static void loadsSlowly(byte[] data) {
        sink = has(data, 'x') ? Slow.VALUE : 0;
    }

    private static final class Slow {
        static final long VALUE = System.nanoTime();

        static {
            try {
                Thread.sleep(1500);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }

    public static void loadsBadly(byte[] data) {
        sink = has(data, 'x') ? Broken.VALUE : 0;
    }

    public static final class Broken {
        static final long VALUE = Long.parseLong("broken");

        public static void run(byte[] data) {}
    }

    /** A failure has branches of its own, which must not count for the next case. */
    public static void failsOften(byte[] data) {
        if (data.length % 2 == 1) {
            raise(true);
        }
    }

    public static void crashesNatively(byte[] data) throws ReflectiveOperationException {
        if (has(data, 'x')) {
            Class<?> type = Class.forName("sun.misc.Unsafe");
            Field field = type.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            type.getMethod("freeMemory", long.class).invoke(field.get(null), 24L);
        }
    }

    public static void formats(byte[] data) {
        java.sql.Date.valueOf("2000-01-0" + (1 + data.length % 9));
    }

    public static boolean refuses(String text) {
        return false;
    }

    public static void decodes(String text) {
        assert !text.equals("\u0000\u00e9\ud83d\ude00\ufffd") : "decoded";
    }

    public static int counts(String text) {
        return 0;
    }
}
