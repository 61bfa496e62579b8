package dev.pgfrag.inspector.table;

/// The dead rows of a table that VACUUM has not yet removed from its indexes.
///
/// @param rows all rows that indexes point to, dead or alive; an estimate
/// @param counted whether `dead` is a full count rather than an estimate
/// @param undecided whether a transaction that has not ended may add to them
public record DeadRows(long dead, long rows, boolean counted, boolean undecided) {
    /// Only a full count shows that there are none.
    public boolean provenNone() {
        return counted && dead == 0 && !undecided;
    }
}
