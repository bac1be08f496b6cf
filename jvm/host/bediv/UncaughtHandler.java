package bediv;

/** Hands what the subject's other threads fail to catch to the case that is running. */
final class UncaughtHandler implements Thread.UncaughtExceptionHandler {
    private UncaughtHandler() {}

    /** Called from C. */
    static void watch() {
        Thread.setDefaultUncaughtExceptionHandler(new UncaughtHandler());
    }

    @Override
    public native void uncaughtException(Thread thread, Throwable thrown);
}
