package dev.pgfrag.advisor.cache;

import dev.pgfrag.storage.key.KeyType;
import org.jspecify.annotations.Nullable;

/// What to replay, whatever the index.
///
/// @param length the entries that a range scan reads
/// @param scanPercent the share of operations that are range scans
public record Workload(Source source, int length, double scanPercent, long seed, int connections, Warmup warmup) {
    /// Where operations start.
    public sealed interface Source {}

    /// @param type for an index without a catalog
    public record GivenKeys(KeySource values, @Nullable KeyType type) implements Source {}

    /// @param count null for as many as suit the index
    public record Draws(Distribution distribution, @Nullable Integer count) implements Source {}

    /// What the pool has seen when counting starts.
    public sealed interface Warmup {}

    public enum Start implements Warmup {
        COLD,
        /// As on a server that has long been running this workload.
        WARM
    }

    /// This many operations of the same kind.
    public record After(int operations) implements Warmup {}
}
