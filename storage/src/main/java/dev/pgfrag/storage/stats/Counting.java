package dev.pgfrag.storage.stats;

import java.time.Instant;

/// For how long a server has certainly counted the scans of an index. All times are by the server's clock. Each is the
/// latest that it can be, and so `now` where nothing is known.
///
/// @param cleared when a reset or a crash last cleared the counters
/// @param primary since when the server has run as a primary without a break
/// @param alwaysPrimary whether it was the primary before that as well, and was shut down cleanly
/// @param usable when the index became valid
public record Counting(
        Instant now, Instant cleared, Instant primary, boolean alwaysPrimary, Instant usable, Standbys standbys) {

    /// SQL for `cleared`, with the database's row as `d`. A reset of one index's counters dates the whole database's. A
    /// crash may leave that date null and the postmaster running, but it dates all shared counters anew.
    public static final String CLEARED = """
            greatest(pg_stat_get_db_stat_reset_time(d.oid),
                     least(pg_stat_get_bgwriter_stat_reset_time(), (select stats_reset from pg_stat_archiver)))""";

    /// SQL for [Standbys#SOME].
    public static final String HAS_STANDBYS = """
            exists (select from pg_replication_slots where slot_type = 'physical')
            or exists (select from pg_stat_replication join pg_stat_activity using (pid) where datid is null)""";

    /// Whether other servers answer queries from the same index. Each counts only its own scans.
    public enum Standbys {
        NONE_SEEN,
        /// One is connected, or has a replication slot.
        SOME,
        THIS_SERVER
    }
}
