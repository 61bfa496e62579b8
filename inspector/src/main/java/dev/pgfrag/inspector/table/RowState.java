package dev.pgfrag.inspector.table;

/// What a rebuild will make of the HOT chain that an entry points to.
public enum RowState {
    LIVE,
    DEAD,
    /// Live only because a transaction is not known to have ended.
    UNDECIDED
}
