package dev.pgfrag.storage.stats;

/// Why a role sees no planner's statistics for an index, if it sees none.
public enum StatisticsGap {
    /// Nothing hides them, so there are none.
    NOT_ANALYZED,
    /// The same for a TOAST table, whose rows only VACUUM counts.
    NOT_VACUUMED,
    NO_SELECT,
    /// The server hides statistics from a role that policies apply to, whatever it has been granted.
    ROW_SECURITY,
    /// Those of an expression belong to the index, on which nothing can be granted.
    EXPRESSION
}
