package dev.pgfrag.advisor.regrowth;

import dev.pgfrag.storage.index.Activity;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What earlier runs saw of one index.
///
/// @param recent the run from which rates are measured: best about a week old, and otherwise the oldest. Null if
///     there is none.
/// @param beforeRebuilds for each rebuild that has been seen, the last run before it; the oldest first
public record Past(@Nullable Run recent, List<Run> beforeRebuilds) {
    public static final Past NONE = new Past(null, List.of());

    /// @param entries the live ones
    /// @param writes the table's counters; null if the run had none, or if they have been reset since
    public record Run(Duration ago, long pages, long entries, Activity.@Nullable Writes writes) {}
}
