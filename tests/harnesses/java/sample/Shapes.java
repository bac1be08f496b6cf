package sample;

/** A comment gives a line's counters, for the test to check: all of them can be hit. */
public interface Shapes {
    static boolean run(byte[] data) {
        int first = (data.length + 1) % 256; // 1
        long wide = first;
        double real = first;
        if (first == 1) { // 2
            return false;
        }
        switch (first % 8) { // 1
        case 0:
        case 1:
            wide++; // 1
        case 2:
            wide += Late.value(); // 1
            break;
        case 4:
            real++; // 1
        }
        switch (first * 1000) { // 1
        case 2000:
            wide += Early.value(); // 1
            break;
        default:
        }
        synchronized (data) {
            Object made = new StringBuilder(wide > 4 && real < 7 ? "a" : "b"); // 4
            return made.toString().length() + wide + real > 0 | wide < 0; // 4, of which 2 never
        }
    }

    final class Early {
        private static final int VALUE = work(3);

        static int work(int count) {
            return count * count; // never, but for the initialiser
        }

        static int value() {
            return VALUE; // 1
        }
    }

    final class Late {
        static int value() {
            return 1; // 1
        }
    }
}
