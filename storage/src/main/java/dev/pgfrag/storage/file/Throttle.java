package dev.pgfrag.storage.file;

import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// Keeps the reading of all threads together under a rate.
public final class Throttle {
    public static final Throttle NONE = new Throttle(0);

    /// Shorter debts are carried over, since a sleep for every page would cost more than the page.
    private static final long SHORTEST_SLEEP_NANOS = 10_000_000;

    private final long bytesPerSecond;
    private long paidUntil = System.nanoTime();

    /// @param bytesPerSecond 0 for no limit
    public Throttle(long bytesPerSecond) {
        this.bytesPerSecond = bytesPerSecond;
    }

    public boolean isLimited() {
        return bytesPerSecond > 0;
    }

    /// How much of `bytes` to read in one go, so that a burst is no more than a tenth of a second's worth.
    public long portion(long bytes) {
        return isLimited() ? Math.min(bytes, bytesPerSecond / 10) : bytes;
    }

    /// Blocks in portions of at most so many bytes.
    public List<int[]> batches(int[] blocks, int blockSize, int bytes) {
        int step = (int) Math.max(1, portion(bytes) / blockSize);
        List<int[]> batches = new ArrayList<>();
        for (int from = 0; from < blocks.length; from += step) {
            batches.add(Arrays.copyOfRange(blocks, from, Math.min(blocks.length, from + step)));
        }
        return batches;
    }

    /// How much may be read in this time.
    public long bytesIn(Duration time) {
        return isLimited()
                ? Math.min(bytesPerSecond, Long.MAX_VALUE / time.toSeconds()) * time.toSeconds()
                : Long.MAX_VALUE;
    }

    /// Waits for as long as reading this much may take.
    public void spend(long bytes) throws InterruptedIOException {
        long debt = isLimited() ? charge(bytes) : 0;
        if (debt >= SHORTEST_SLEEP_NANOS) {
            sleep(Duration.ofNanos(debt));
        }
    }

    /// An interrupt cancels the command.
    public static void sleep(Duration time) throws InterruptedIOException {
        try {
            Thread.sleep(time);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("cancelled");
        }
    }

    private synchronized long charge(long bytes) {
        long now = System.nanoTime();
        paidUntil = Math.max(paidUntil, now - SHORTEST_SLEEP_NANOS) + Math.round(1e9 * bytes / bytesPerSecond);
        return paidUntil - now;
    }
}
