package dev.pgfrag.storage.source;

import org.jspecify.annotations.Nullable;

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
/// @param pendingListLimit `gin_pending_list_limit`, in bytes
public record BuildSettings(
        long sortMemory,
        int workers,
        long parallelFrom,
        long cache,
        boolean syncs,
        long maxWal,
        boolean idleSlot,
        boolean archiverFails,
        long pendingListLimit) {
    /// PostgreSQL's own, for files without a server.
    public static final BuildSettings DEFAULT =
            new BuildSettings(64L << 20, 2, 8L << 20, 4L << 30, true, 1L << 30, false, false, 4L << 20);

    private static final long MEMORY_FOR_EACH_PROCESS = 32L << 20;

    /// As the server plans them: one more each time that the table triples, while each has enough memory.
    ///
    /// @param ofTable the table's `parallel_workers`, if it is set
    public int workersFor(long tableBytes, @Nullable Integer ofTable) {
        if (ofTable != null) {
            return Math.min(ofTable, workers);
        }
        int planned = 0;
        for (long size = Math.max(1, parallelFrom); size <= tableBytes && planned < workers; size *= 3) {
            planned++;
        }
        return Math.clamp(sortMemory / MEMORY_FOR_EACH_PROCESS - 1, 0, planned);
    }

    public boolean keepsWal() {
        return idleSlot || archiverFails;
    }
}
