package dev.pgfrag.inspector.work;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/// Shares numbered tasks among threads. All calls draw on one allowance of threads, so the work inside a task spreads
/// only to cores that no other task is using. The caller always works too, so nested calls cannot starve.
public final class Workers {
    public static final int CORES = Runtime.getRuntime().availableProcessors();

    public interface Task {
        void run(int number) throws IOException;
    }

    /// The threads at work besides the one that runs the command.
    private static final AtomicInteger HELPING = new AtomicInteger();

    private final int tasks;
    private final Task task;
    private final List<Thread> helpers = new ArrayList<>();
    private final AtomicInteger next = new AtomicInteger();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    private Workers(int tasks, Task task) {
        this.tasks = tasks;
        this.task = task;
    }

    /// Runs the tasks on the cores that are idle, or become so.
    public static void run(int tasks, Task task) throws IOException {
        run(tasks, CORES, task);
    }

    /// Starts tasks 0 to `tasks - 1` in order, and returns when none is running. The first failure, or an interrupt of
    /// the caller, keeps the rest from starting and is thrown.
    ///
    /// @param threads no helper is started while the whole process has this many at work
    public static void run(int tasks, int threads, Task task) throws IOException {
        Workers workers = new Workers(tasks, task);
        try {
            workers.work(threads);
        } finally {
            workers.awaitHelpers();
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

    /// While the caller only waits, the tasks that are still running may have its core.
    private void awaitHelpers() {
        if (helpers.isEmpty()) {
            return;
        }
        HELPING.decrementAndGet();
        try {
            join(helpers);
        } finally {
            HELPING.incrementAndGet();
        }
    }

    private void recruit(int threads) {
        while (helpers.size() < Math.min(tasks, threads) - 1
                && next.get() < tasks
                && HELPING.getAndUpdate(count -> count < threads - 1 ? count + 1 : count) < threads - 1) {
            Thread helper = new Thread(this::help, "pgfrag-worker");
            helper.setDaemon(true);
            // The fault on a truncated mapping can arrive a little late, past any catch in the task.
            helper.setUncaughtExceptionHandler((_, late) -> failure.compareAndSet(null, late));
            helper.start();
            helpers.add(helper);
        }
    }

    private void help() {
        try {
            work(1);
        } finally {
            HELPING.decrementAndGet();
        }
    }

    private void work(int threads) {
        try {
            for (int n = next.getAndIncrement(); n < tasks && failure.get() == null; n = next.getAndIncrement()) {
                checkInterrupt();
                if (threads > 1) {
                    recruit(threads);
                }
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
