package dev.pgfrag.advisor.scan;

import java.util.Arrays;
import java.util.List;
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

    /// The times of a variant's runs, in milliseconds.
    ///
    /// @param noise how far the median may be off
    public record RunTimes(double median, double min, double max, double noise, int runs) {
        /// From this many runs on, the slowest is put down to something else on the machine.
        private static final int RUNS_WITH_AN_OUTLIER = 4;

        static RunTimes of(double... millis) {
            double[] sorted = millis.clone();
            Arrays.sort(sorted);
            int runs = sorted.length;
            double slowest = sorted[runs - (runs < RUNS_WITH_AN_OUTLIER ? 1 : 2)];
            return new RunTimes(
                    (sorted[(runs - 1) / 2] + sorted[runs / 2]) / 2,
                    sorted[0],
                    sorted[runs - 1],
                    (slowest - sorted[0]) / 2,
                    runs);
        }
    }

    /// How many reads took how long.
    ///
    /// @param reads a count below each of [#LIMITS_MICROS], and one for the rest
    public record Latencies(List<Long> reads) {
        public static final List<Integer> LIMITS_MICROS = List.of(10, 30, 100, 300, 1000, 3000, 10_000);

        static int bucket(long nanos) {
            int bucket = 0;
            while (bucket < LIMITS_MICROS.size() && nanos >= LIMITS_MICROS.get(bucket) * 1000L) {
                bucket++;
            }
            return bucket;
        }

        /// How many there are up to that of the slowest read.
        public int bucketsInUse() {
            int buckets = reads.size();
            while (buckets > 0 && reads.get(buckets - 1) == 0) {
                buckets--;
            }
            return buckets;
        }
    }
}
