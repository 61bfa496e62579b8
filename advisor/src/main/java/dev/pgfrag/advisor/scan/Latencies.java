package dev.pgfrag.advisor.scan;

import java.util.List;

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
