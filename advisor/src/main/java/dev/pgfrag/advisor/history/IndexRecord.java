package dev.pgfrag.advisor.history;

import dev.pgfrag.storage.stats.Activity;
import org.jspecify.annotations.Nullable;

/// What a run keeps of one index, in a baseline or a history. It holds no key values.
///
/// @param storage null without a catalog
/// @param entries the live ones; null without a forecast, and in a baseline
/// @param writes the table's counters; null without a server, and in a baseline
/// @param promise null without a lasting gain, in a baseline, and from releases that always looked one turnover ahead
public record IndexRecord(
        Measurements measurements,
        @Nullable FileIdentity storage,
        @Nullable Long entries,
        Activity.@Nullable Writes writes,
        @Nullable Promise promise) {

    /// How far the run's lasting gain looked.
    ///
    /// @param rows the same as the server counts it, since a row may add many entries to a GIN index
    /// @param days null without a rate
    public record Promise(long entries, long rows, @Nullable Double days) {}

    public IndexRecord(
            Measurements measurements,
            @Nullable FileIdentity storage,
            @Nullable Long entries,
            Activity.@Nullable Writes writes) {
        this(measurements, storage, entries, writes, null);
    }

    /// Whether the index was rebuilt between this record and a later state.
    public boolean isReplacedBy(@Nullable FileIdentity later) {
        return storage != null && later != null && later.replaces(storage);
    }
}
