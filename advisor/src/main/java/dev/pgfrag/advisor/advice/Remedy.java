package dev.pgfrag.advisor.advice;

import dev.pgfrag.advisor.forecast.Accuracy;
import dev.pgfrag.advisor.regrowth.Span;
import dev.pgfrag.advisor.step.Obstacle;
import dev.pgfrag.advisor.step.Step;
import dev.pgfrag.storage.name.QualifiedName;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Something that helps where a plain rebuild does not, or helps more. It never changes the verdict or its SQL.
public sealed interface Remedy {
    long savesBytes();

    /// What a plan does to carry it out.
    Step step();

    /// One statement each; empty where there is no name to do it with.
    default List<String> sql() {
        return step().sql();
    }

    /// A rebuild that leaves enough room for the entries that arrive between two runs of VACUUM.
    ///
    /// @param bytes the size after it
    /// @param savesBytes the mean over the span, against the index left alone
    record Fillfactor(int fillfactor, long bytes, long savesBytes, Span span, Step step) implements Remedy {}

    /// A rebuild, with autovacuum set to clear dead entries out before they split its leaves.
    ///
    /// @param scaleFactor the table's `autovacuum_vacuum_scale_factor`
    /// @param offOnServer whether autovacuum has to be turned on before that has any effect
    /// @param savesBytes the mean over the span, against the index left alone
    record VacuumMoreOften(
            double scaleFactor, boolean offOnServer, long savesBytes, Span span, Step step, List<String> sql)
            implements Remedy {}

    /// It makes lookups quicker, and is not for the sake of space.
    sealed interface Upkeep extends Remedy {
        @Override
        default long savesBytes() {
            return 0;
        }
    }

    /// A rebuild of a hash index that has outgrown its buckets.
    ///
    /// @param pages in a bucket's chain, on average
    record MoreBuckets(double pages, double rebuiltPages, Step step) implements Upkeep {}

    /// Moves the pending list of a GIN index into its tree.
    record CleanPendingList(long pages, long bytes, Step step) implements Upkeep {}

    /// The same, with a lower limit for the list that comes after it.
    record PendingListLimit(long bytes, long lowerBytes, Step step) implements Upkeep {}

    /// Summaries for the ranges of a BRIN index that have none.
    ///
    /// @param tableBytes of those ranges, which every lookup reads
    record Summarize(long ranges, long tableBytes, Step step) implements Upkeep {}

    /// A rebuild of a BRIN index whose summaries are far wider than their rows.
    ///
    /// @param tableBytes what a lookup of one value reads, on average
    /// @param comparedRanges the sample that `rebuiltBytes` rests on
    record NarrowRanges(long tableBytes, long rebuiltBytes, int comparedRanges, Step step) implements Upkeep {}

    /// The index goes for good, so a rebuild of it may be wasted.
    sealed interface Drop extends Remedy {
        Restore restore();
    }

    /// Another index takes over its work.
    sealed interface Superseded extends Drop {
        QualifiedName kept();
    }

    /// @param kept the index that does the same work
    record DropDuplicate(QualifiedName kept, long savesBytes, Step step, Restore restore) implements Superseded {}

    /// @param kept the index that starts with the same keys, and holds more
    record DropCovered(QualifiedName kept, long savesBytes, Step step, Restore restore) implements Superseded {}

    /// @param since from when on the server is known to have counted
    /// @param hasStatistics whether it has an expression, whose statistics may guide plans that never scan it
    record DropUnused(Instant since, boolean hasStatistics, long savesBytes, Step step, Restore restore)
            implements Drop {}

    /// A partial index in its place, without the entries whose first key is NULL.
    ///
    /// @param percent the share of those entries
    /// @param bytes the size of the partial index
    /// @param savesBytes against the index as it is now
    /// @param sql for a reader, where no guard precedes the build
    record ExcludeNulls(
            String column,
            double percent,
            long bytes,
            Accuracy accuracy,
            long savesBytes,
            Step step,
            List<String> sql,
            Restore restore)
            implements Remedy {}

    /// A rebuild with `deduplicate_items` switched on again.
    ///
    /// @param bytes the size after it
    /// @param savesBytes against the index as it is now
    record Deduplicate(long bytes, Accuracy accuracy, long savesBytes, Step step) implements Remedy {}

    /// The way back to an index that a remedy drops.
    ///
    /// @param isQuery whether `sql` only asks the server for the statement, which it has to do before the drop
    /// @param unsafe set where making its indexes concurrently, or in any way, may do harm
    record Restore(String sql, boolean isQuery, Obstacle.@Nullable Unsafe unsafe) {}
}
