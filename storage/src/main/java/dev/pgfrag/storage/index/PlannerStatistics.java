package dev.pgfrag.storage.index;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// What the last ANALYZE or VACUUM left for the planner about an index's entries.
///
/// @param entries null if nothing has counted them
/// @param columns one for each column, or none if any is missing or hidden from the role
public record PlannerStatistics(@Nullable Long entries, List<Values> columns) {
    /// One column's row in `pg_stats`.
    ///
    /// @param width the average bytes of a value that is not null
    /// @param distinct how many values differ, nulls aside
    /// @param frequencies the shares of the most common values
    public record Values(double nullShare, int width, double distinct, List<Double> frequencies) {}
}
