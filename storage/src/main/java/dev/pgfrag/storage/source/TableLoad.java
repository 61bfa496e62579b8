package dev.pgfrag.storage.source;

import org.jspecify.annotations.Nullable;

/// How large a table is, and how much of it a pass over it may change. Each page that changes can go into the WAL
/// whole.
///
/// @param liveRows by the server's counters; null from files
/// @param scanChanges the most bytes of pages that a build's scan prunes, or on which it sets hint bits that are logged
/// @param vacuumChanges the same for a VACUUM, with the TOAST table and all indexes
public record TableLoad(long bytes, @Nullable Long liveRows, long scanChanges, long vacuumChanges) {
    /// Beside the image of a page come its records, with two bytes for each row that is pruned.
    public static final double WAL_FOR_EACH_BYTE = 1.1;

    /// An SQL expression for the most pages of the table `t`, a row of `pg_class`, that are not all-visible. It needs
    /// no privilege, and `%1$s` is the table's pages now.
    ///
    /// `relallvisible` is as of the last VACUUM or ANALYZE. Each row that changed since may have a page to itself,
    /// except for those that fill new pages. Counters that know of neither were reset, and tell nothing.
    public static final String UNSETTLED_PAGES = """
            (SELECT CASE WHEN coalesce(vacuumed, analyzed) IS NULL THEN %1$s
                         ELSE least(%1$s, greatest(0, %1$s - t.relallvisible) + greatest(0, changed - appended)) END
               FROM greatest(pg_stat_get_last_vacuum_time(t.oid), pg_stat_get_last_autovacuum_time(t.oid)) vacuumed,
                    greatest(pg_stat_get_last_analyze_time(t.oid), pg_stat_get_last_autoanalyze_time(t.oid)) analyzed,
                    int8(greatest(0, %1$s - t.relpages) * greatest(0, t.reltuples) / greatest(1, t.relpages)) appended,
                    LATERAL (SELECT CASE WHEN analyzed IS NULL OR analyzed < vacuumed
                                         THEN 2 * n_dead_tup + coalesce((to_jsonb(s) ->> 'n_ins_since_vacuum')::int8,
                                                                        n_mod_since_analyze)
                                         ELSE n_mod_since_analyze + least(n_mod_since_analyze, n_dead_tup) END
                               FROM pg_stat_all_tables s WHERE relid = t.oid) since (changed))""";

    /// The same for the pages that a scan logs. Where hint bits are not logged, only pruning is.
    public static final String SCANNED_PAGES = "least(" + UNSETTLED_PAGES + """
            ,
              CASE WHEN t.relpersistence <> 'p' THEN 0
                   WHEN NOT (current_setting('data_checksums') <> 'off' OR current_setting('wal_log_hints')::bool)
                   THEN pg_stat_get_dead_tuples(t.oid) END)""";

    public long scanWal() {
        return Math.round(scanChanges * WAL_FOR_EACH_BYTE);
    }

    public long vacuumWal() {
        return Math.round(vacuumChanges * WAL_FOR_EACH_BYTE);
    }
}
