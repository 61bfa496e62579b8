package dev.pgfrag.advisor.scan;

import org.jspecify.annotations.Nullable;

/// What one scan costs in one variant. For short scans at many places, all but the latencies is their mean.
///
/// @param time spent waiting for reads, which is what `I/O Timings` shows
/// @param heapMs the table's part of the median
/// @param indexBlocks accesses, as `EXPLAIN (BUFFERS)` counts them
/// @param deviceBytes what the device read; null if the kernel does not say
/// @param unusedBytes the part of that which the scan never asked for
/// @param latencies of the median run
public record Timing(
        Variant variant,
        RunTimes time,
        double heapMs,
        long indexBlocks,
        long heapBlocks,
        @Nullable Long deviceBytes,
        @Nullable Long unusedBytes,
        Latencies latencies) {

    /// The index's part of the median.
    public double indexMs() {
        return time.median() - heapMs;
    }
}
