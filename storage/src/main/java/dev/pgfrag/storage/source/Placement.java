package dev.pgfrag.storage.source;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// Where a rebuild of one index would write, and how much table it would read.
///
/// @param sortTablespace where the sort's temporary files would go
/// @param tableRows null if nothing has counted them
/// @param indexesBytes all indexes of the table, which a VACUUM reads
/// @param correlation between the first key and the rows' order in the table, from -1 to 1; null if unknown
/// @param workers the table's `parallel_workers`, if it is set
/// @param load null where the table has not been looked at
/// @param tempFileLimit the bytes of temporary files that a process of this role may have; null for no limit
/// @param file the index's first segment, if it is on this machine
public record Placement(
        String tablespace,
        String sortTablespace,
        long tableBytes,
        @Nullable Long tableRows,
        long indexesBytes,
        @Nullable Double correlation,
        @Nullable Integer workers,
        @Nullable TableLoad load,
        @Nullable Long tempFileLimit,
        @Nullable Path file) {
    /// It lies in the data directory, as the WAL usually does.
    public static final String DEFAULT_TABLESPACE = "pg_default";
}
