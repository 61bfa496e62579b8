package dev.pgfrag.advisor.forecast;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.RowsNote;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What keeps a forecast from being exact, or what it assumes.
public sealed interface Caveat extends Note {

    /// Those that need no figures.
    enum Plain implements Caveat {
        NO_TABLE,
        TABLE_NOT_READ,
        UNSETTLED_PAGES,
        OPEN_TRANSACTION,
        UNCOMMITTED_ROWS,
        GREW_MEANWHILE,
        TABLE_SAMPLED,

        STORED_BY_SETTINGS,
        COMPRESSED_IN_TABLE,
        OLD_DUPLICATE_ORDER,
        CANNOT_DEDUPLICATE,
        FROM_ALL_ROWS,
        FROM_SAMPLED_ROWS,
        STRADDLES_THRESHOLD,
        OPTIONS_ARE_FIXED,
        FROM_SAMPLED_KEYS,
        FROM_FIGURES,
        LONG_PENDING_LIST,
        UNMERGED_DUPLICATES,
        DEDUPLICATION_UNKNOWN,
        FROM_STATISTICS,
        STATISTICS_OF_WHOLE_TABLE,
        DEAD_ROWS_COUNTED,
        RANGES_HAVE_ROWS,
        SUMMARIES_UNSEEN,
        USUAL_FILL
    }

    /// A hash build takes its buckets from the rows that the planner expects, which are not the live ones.
    ///
    /// @param bytesIfCounted its size once the table has been vacuumed
    record SizedByStatistics(long expectedRows, long bytesIfCounted) implements Caveat {}

    /// The options that were assumed for want of a catalog.
    ///
    /// @param deduplicate null where it was stated, or makes no difference
    record AssumedOptions(
            boolean defaultFillfactor, @Nullable Boolean deduplicate) implements Caveat {}

    /// The server counts this many more dead rows than were found.
    record UnseenDeadRows(long rows) implements Caveat {}

    /// The catalog does not tell whether a build can deduplicate a column, so the last build decides.
    record DeduplicatesAsBefore(String column, boolean could) implements Caveat {}

    /// Whether a build deduplicates a column depends on the server's minor version, which files do not record.
    record MayLoseDeduplication(String column, long bytesWith, long bytesWithout) implements Caveat {}

    /// The memory on which the size of a rebuilt GIN index depends.
    ///
    /// @param parallel whether workers are expected, with which it does not
    /// @param assumed whether these are the defaults, and not a server's settings
    record BuildMemory(long bytes, boolean parallel, boolean assumed) implements Caveat {}

    /// Equal values of a column can differ in their bytes.
    record UnequalImages(String column) implements Caveat {}

    /// The table's rows would have given a better forecast.
    record RowsNotSampled(RowsNote cause) implements Caveat {}

    /// A larger sample of the table's rows would have narrowed the range.
    record SampleCutShort(RowsNote cause) implements Caveat {}

    /// Not all of a row sample's keys were looked up in the index, which leaves its range wide.
    record Unprobed(RowsNote cause) implements Caveat {}

    /// Those of a forecast from the planner's statistics.
    static List<Caveat> ofStatistics(Index index) {
        return index.is(Trait.PARTIAL)
                ? List.of(Plain.FROM_STATISTICS, Plain.STATISTICS_OF_WHOLE_TABLE)
                : List.of(Plain.FROM_STATISTICS);
    }
}
