package bediv;

import jdk.internal.misc.Unsafe;

/** What instrumented code calls. The JIT makes a hit one increment at a fixed address. */
public final class Probe {
    private static final Unsafe MEMORY = Unsafe.getUnsafe();
    private static final long COUNTERS = Agent.counters;

    private Probe() {}

    public static void hit(int counter) {
        long address = COUNTERS + counter;
        MEMORY.putByte(null, address, (byte) (MEMORY.getByte(null, address) + 1));
    }

    /** Sets the byte before the counters, which says that they include a static initialiser's. */
    public static void initialise() {
        MEMORY.putByte(null, COUNTERS - 1, (byte) 1);
    }
}
