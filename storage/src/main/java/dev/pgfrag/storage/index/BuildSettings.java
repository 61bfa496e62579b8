package dev.pgfrag.storage.index;

/// What about a server as a whole decides a rebuild's speed, and the space that it takes.
///
/// @param sortMemory `maintenance_work_mem`, in bytes
/// @param workers the parallel workers that a build may have
/// @param parallelFrom `min_parallel_table_scan_size`, in bytes
/// @param cache `effective_cache_size`, in bytes
/// @param syncs the setting `fsync`
/// @param maxWal `max_wal_size`, in bytes
/// @param idleSlot whether a replication slot that nothing reads keeps all new WAL
/// @param archiverFails whether archiving has no command or its last attempt failed, which keeps all new WAL too
public record BuildSettings(
        long sortMemory,
        int workers,
        long parallelFrom,
        long cache,
        boolean syncs,
        long maxWal,
        boolean idleSlot,
        boolean archiverFails) {
    /// PostgreSQL's own, for files without a server.
    public static final BuildSettings DEFAULT =
            new BuildSettings(64L << 20, 2, 8L << 20, 4L << 30, true, 1L << 30, false, false);

    public boolean keepsWal() {
        return idleSlot || archiverFails;
    }
}
