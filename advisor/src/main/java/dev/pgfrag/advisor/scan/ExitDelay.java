package dev.pgfrag.advisor.scan;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/// While it is open, Ctrl-C interrupts the thread that opened it, and the JVM waits a moment for that to clean up.
final class ExitDelay implements AutoCloseable {
    private static final long LONGEST_WAIT_SECONDS = 1;

    private final CountDownLatch closed = new CountDownLatch(1);
    private final Thread hook;

    ExitDelay() {
        Thread worker = Thread.currentThread();
        hook = new Thread(() -> interruptAndWait(worker), "pgfrag-exit");
        Runtime.getRuntime().addShutdownHook(hook);
    }

    @Override
    public void close() {
        closed.countDown();
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException _) {
            // The JVM is on its way out, and the hook has been let go.
        }
    }

    private void interruptAndWait(Thread worker) {
        worker.interrupt();
        try {
            boolean _ = closed.await(LONGEST_WAIT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
