package sample;

/** A comment gives the number of a line's counters, and how many of them a campaign covers. */
public interface Shapes {
    static boolean run(byte[] data) {
        int size = data.length; // 1 of 1
        long wide = size;
        double real = size;
        if (size == 1) { // 2 of 2
            return false;
        }
        switch (size % 8) { // 1 of 1
        case 0:
        case 1:
            wide++; // 1 of 1
        case 2:
            wide += Late.value(); // 1 of 1
            break;
        case 4:
            real++; // 1 of 1
        }
        switch (size * 1000) { // 1 of 1
        case 2000:
            wide += Early.value(); // 1 of 1
            break;
        case -1000:
            wide--; // 0 of 1
        }
        synchronized (data) {
            Object made = new StringBuilder(wide > 4 && real < 7 ? "a" : "b"); // 4 of 4
            return made != null; // 1 of 2
        }
    }

    interface Early {
        int VALUE = square(3);

        static int square(int number) {
            return number * number; // 0 of 1
        }

        static int value() {
            return VALUE; // 1 of 1
        }
    }

    interface Late {
        static int value() {
            return 1; // 1 of 1
        }
    }
}
