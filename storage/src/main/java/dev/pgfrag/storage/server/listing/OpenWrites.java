package dev.pgfrag.storage.server.listing;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.stats.Activity;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Finds the tables that hold rows of a transaction which stays open, as a load does. Any role can see that by the
/// locks, even for a prepared transaction.
final class OpenWrites {
    /// The transactions of a busy table end within these pauses, and later queries see their rows.
    private static final List<Duration> PAUSES =
            Stream.of(10, 40, 200, 750).map(Duration::ofMillis).toList();

    /// `next` counts the transaction IDs that have been given out. The first parameter is its value at the
    /// first look, so that later transactions do not count. A standby has no locks of its primary's writers,
    /// so there an open transaction may have written to any table.
    ///
    /// `earlier` goes by the last VACUUM or ANALYZE. That may have run during the load, but cannot have found
    /// a page with the load's rows all-visible.
    private static final String QUERY = """
            with locks as materialized (select * from pg_locks where granted),
            clock as (
                select next, (next - coalesce(nullif(?::int8, -1), next)) & 4294967295 as begun_since
                  from (select age('3'::xid)::int8 & 4294967295) ids (next)),
            written as (
                select l.relation
                  from locks l join locks own using (virtualtransaction), clock
                 where l.mode = 'RowExclusiveLock' and age(own.transactionid) > begun_since
                   and l.database in (0, (select oid from pg_database where datname = current_database())))
            select i.indexrelid, next,
                   (c.relpages * least(1, t.relallvisible::float8 / greatest(1, t.relpages)))::int8
                       * current_setting('block_size')::int as earlier
              from clock, pg_index i
              join pg_class c on c.oid = i.indexrelid
              join pg_class t on t.oid = i.indrelid
             where i.indexrelid in (select unnest(?::int8[])::oid)
               and (t.oid in (select unnest(array[oid, reltoastrelid]) from pg_class where oid in (table written))
                    or (select pg_is_in_recovery()
                           and age((txid_snapshot_xmin(txid_current_snapshot()) & 4294967295)::text::xid) > begun_since
                          from clock))""";

    private static final long FIRST_LOOK = -1;

    private OpenWrites() {}

    /// By the OID of an index. To be asked after the sizes: what these hold is then either visible, or reported here.
    static Map<Long, Activity.OpenWrite> read(DatabaseChannel channel, List<Long> indexes) throws ReadException {
        List<Row> first = channel.query(QUERY, FIRST_LOOK, indexes);
        List<Row> found = first;
        for (int n = 0; n < PAUSES.size() && !found.isEmpty(); n++) {
            LockSupport.parkNanos(PAUSES.get(n).toNanos());
            found = channel.query(QUERY, first.getFirst().number("next"), indexes);
        }
        return found.stream().collect(Collectors.toMap(Row::key, row -> new Activity.OpenWrite(row.number("earlier"))));
    }
}
