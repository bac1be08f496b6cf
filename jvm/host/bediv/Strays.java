package bediv;

/** Hands what the subject's other threads fail to catch to the case that is running. */
final class Strays implements Thread.UncaughtExceptionHandler {
    private Strays() {}

    /** Called from C. */
    static void watch() {
        Thread.setDefaultUncaughtExceptionHandler(new Strays());
    }

    @Override
    public native void uncaughtException(Thread thread, Throwable thrown);
}
