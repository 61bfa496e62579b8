package dev.pgfrag.advisor.explain;

/// Why an index scan costs more than it has to.
public enum Cause {
    /// Its leaves are sparse.
    INDEX_BLOAT,
    /// Its leaves are out of order in the file, which defeats readahead.
    INDEX_SCATTER,
    /// It steps over the entries of dead rows.
    DEAD_ENTRIES,
    /// Its rows lie in far more table blocks than could hold them.
    TABLE_ORDER,
    /// It is index-only, and yet has to visit the table.
    VISIBILITY_MAP,
    NONE
}
