package dev.pgfrag.inspector.survey;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/// Shares numbered tasks among threads. It has no pool, so nothing outlives a call and nested calls cannot starve.
public final class Workers {
    public static final int CORES = Runtime.getRuntime().availableProcessors();

    public interface Task {
        void run(int number) throws IOException;
    }

    private final int tasks;
    private final Task task;
    private final AtomicInteger next = new AtomicInteger();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    private Workers(int tasks, Task task) {
        this.tasks = tasks;
        this.task = task;
    }

    /// Starts tasks 0 to `tasks - 1` in order, and returns when none is running. The first failure, or an interrupt of
    /// the caller, keeps the rest from starting and is thrown.
    public static void run(int tasks, int threads, Task task) throws IOException {
        Workers workers = new Workers(tasks, task);
        List<Thread> helpers = new ArrayList<>();
        for (int n = Math.min(tasks, threads); n > 1; n--) {
            Thread helper = new Thread(workers::work, "pgfrag-worker");
            helper.setDaemon(true);
            // The fault on a truncated mapping can arrive a little late, past any catch in the task.
            helper.setUncaughtExceptionHandler((_, late) -> workers.failure.compareAndSet(null, late));
            helper.start();
            helpers.add(helper);
        }
        try {
            workers.work();
        } finally {
            join(helpers);
        }
        switch (workers.failure.get()) {
            case null -> checkInterrupt();
            case IOException e -> throw e;
            case RuntimeException e -> throw e;
            case Error e -> throw e;
            case Throwable other -> throw new IllegalStateException(other);
        }
    }

    /// Long loops call this, so that a command can be cancelled.
    public static void checkInterrupt() throws InterruptedIOException {
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException("cancelled");
        }
    }

    private void work() {
        try {
            for (int n = next.getAndIncrement(); n < tasks && failure.get() == null; n = next.getAndIncrement()) {
                checkInterrupt();
                task.run(n);
            }
        } catch (IOException | RuntimeException | Error e) {
            failure.compareAndSet(null, e);
        }
    }

    /// Waits even when interrupted: the helpers may be reading memory that the caller is about to unmap.
    private static void join(List<Thread> helpers) {
        boolean interrupted = false;
        for (Thread helper : helpers) {
            while (helper.isAlive()) {
                try {
                    helper.join();
                } catch (InterruptedException _) {
                    interrupted = true;
                    helpers.forEach(Thread::interrupt);
                }
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
