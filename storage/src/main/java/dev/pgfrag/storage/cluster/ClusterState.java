package dev.pgfrag.storage.cluster;

/// How far the files of a data directory can be believed.
public enum ClusterState {
    SHUT_DOWN,
    /// A standby writes its buffers out on stopping only if it has replayed a checkpoint since it last did, and its
    /// files do not show whether it had.
    STOPPED_STANDBY,
    RUNNING,
    /// A `postmaster.pid` whose process is not visible here proves nothing: it may live in another container.
    LOCKED,
    CRASHED,
    BASE_BACKUP;

    /// Whether a write may have been cut off for good, leaving a page that only the WAL can mend.
    public boolean tearsPages() {
        return this == LOCKED || this == CRASHED || this == BASE_BACKUP;
    }
}
