package dev.pgfrag.advisor.advice;

/// What to do with an index.
public enum Verdict {
    KEEP,
    REBUILD,
    REBUILD_IF_SCANNED,
    VACUUM_FIRST,
    DROP,
    DAMAGED
}
