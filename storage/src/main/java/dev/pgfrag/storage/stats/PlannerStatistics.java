package dev.pgfrag.storage.stats;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What the last ANALYZE or VACUUM left for the planner about an index's entries.
///
/// @param entries null if nothing has counted them
/// @param columns by position from 0; those that are missing or hidden from the role are absent
public record PlannerStatistics(@Nullable Long entries, Map<Integer, ColumnValues> columns) {
    /// One column's row in `pg_stats`.
    ///
    /// @param width the average bytes of a value that is not null
    /// @param distinct how many values differ, nulls aside
    /// @param frequencies the shares of the most common values
    /// @param lengths the bytes of some sample values, for text only
    public record ColumnValues(
            double nullShare, int width, double distinct, List<Double> frequencies, List<Integer> lengths) {}
}
