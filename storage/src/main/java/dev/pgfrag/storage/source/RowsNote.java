package dev.pgfrag.storage.source;

import dev.pgfrag.storage.Note;
import java.util.List;

/// Why a table's rows were not sampled, or a sample's keys were not looked up in the index.
public sealed interface RowsNote extends Note {
    enum Plain implements RowsNote {
        ROW_SECURITY,
        /// A query would run a function, operator or domain of another role with this role's rights.
        FOREIGN_CODE,
        /// The same, but the code belongs to another index or to statistics on the table.
        FOREIGN_CODE_NEARBY,
        NOT_A_HEAP,
        /// A GIN operator class whose keys cannot be extracted in SQL.
        UNKNOWN_KEYS,
        /// A sample found too few rows that a GIN index covers.
        TOO_FEW_ROWS,
        /// The verdict depends on how far a GIN index compresses its keys.
        LONG_KEYS,
        /// The server has read as much of the table as one run may make it.
        BUDGET_SPENT,
        /// A probe counts as a scan, and would make an unused index look used.
        NEVER_SCANNED,
        /// The planner would not answer a probe from the index alone.
        NO_INDEX_PLAN
    }

    /// The names are quoted.
    ///
    /// @param usage whether the role may use the schema
    record NoSelect(String schema, String table, String role, boolean usage) implements RowsNote {}

    /// An expression of the index fails, because a function does not find a name.
    ///
    /// @param functions those that may be the cause, quoted and with their arguments' types
    record NeedsSearchPath(List<String> functions, Note cause) implements RowsNote {}

    record Failed(Note cause) implements RowsNote {}
}
