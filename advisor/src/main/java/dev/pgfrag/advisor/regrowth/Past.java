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

    /// An index with this share of the pages for each entry that it had before a rebuild is back where it was.
    private static final double AS_BLOATED = 0.9;

    /// A rebuild whose gain has gone.
    ///
    /// @param ago since the last run before it
    /// @param turnovers how many have passed since then
    public record Undone(Duration ago, double turnovers) {
        /// Over one turnover, if the gain went at an even pace.
        public double meanShareKept() {
            return turnovers / 2;
        }
    }

    /// The last rebuild, if the counters show that it was undone within one turnover.
    public @Nullable Undone undone(long pages, long entries, Activity.@Nullable Writes writes) {
        if (beforeRebuilds.isEmpty() || writes == null) {
            return null;
        }
        Run before = beforeRebuilds.getLast();
        Activity.Writes since = before.writes == null ? null : writes.since(before.writes);
        boolean back = (double) pages * before.entries >= AS_BLOATED * before.pages * entries;
        // An index that has lost half its entries since was purged, and has not grown back.
        if (since == null || !back || 2 * entries < before.entries || since.added() == 0 || since.added() > entries) {
            return null;
        }
        return new Undone(before.ago, (double) since.added() / entries);
    }

    /// @param entries the live ones
    /// @param writes the table's counters; null if the run had none, or if they have been reset since
    public record Run(Duration ago, long pages, long entries, Activity.@Nullable Writes writes) {}
}
