package dev.pgfrag.storage.server.listing;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.stats.Activity;
import dev.pgfrag.storage.stats.ChangedCollation;
import dev.pgfrag.storage.stats.Privileges;
import dev.pgfrag.storage.stats.StatisticsGap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Where an index is and how it is doing, at the moment that it is listed.
///
/// @param file relative to the data directory
/// @param tableFile null unless the table is a heap
/// @param size in bytes; only the planner's guess while the index is locked
/// @param locked whether another session had an exclusive lock on it or on its table, or waited for one
/// @param built whether its build has written all pages. A build bypasses shared buffers, so a page that is fetched
///     into them before then would stay there unfinished, and the server would later take it for the real one.
public record IndexState(
        String file,
        long filenode,
        @Nullable String tableFile,
        long size,
        boolean locked,
        boolean built,
        StatisticsGap statisticsGap,
        Activity activity) {

    /// Few enough for a short statement, and enough that the server's lock table is seldom copied.
    private static final int AT_ONCE = 500;

    /// A build holds its table's lock from start to end, which any role can see, while the progress view names the
    /// table only to some. Only `pg_relation_size` takes a lock, so it is not asked where it would have to wait.
    ///
    /// The first parameter names an index to take for locked whatever `pg_locks` says, or is 0.
    private static final String QUERY = """
            with locks as materialized (
              select relation, pid, mode, granted from pg_locks
               where locktype = 'relation' and mode in ('AccessExclusiveLock', 'ShareUpdateExclusiveLock', 'ShareLock')
                 and database in (0, (select oid from pg_database where datname = current_database()))),
            closed as materialized (
              select relation from locks where mode = 'AccessExclusiveLock'
               union all select unnest(array[indexrelid, indrelid]) from pg_index where indexrelid = ?::oid),
            builds as materialized (
              select l.relation, l.pid, case when p.command like 'CREATE%' then nullif(p.index_relid, 0) end as index
                from locks l left join pg_stat_progress_create_index p using (pid)
               where l.granted and l.mode <> 'AccessExclusiveLock'
                 and (p.pid is not null or not current_setting('track_activities')::bool))
            select c.oid, pg_relation_filepath(c.oid) as file,
                   case when t.relam = 2 then pg_relation_filepath(t.oid) end as table_file,
                   pg_relation_filenode(c.oid) as filenode,
                   case when c.oid in (table closed)
                        then c.relpages::int8 * current_setting('block_size')::int
                        else pg_relation_size(c.oid) end as size,
                   c.oid in (table closed) or t.oid in (table closed) as locked,
                   case when t.relkind = 't' then 'NOT_VACUUMED'
                        when row_security_active(t.oid) then 'ROW_SECURITY'
                        when i.indexprs is not null and not has_table_privilege(c.oid, 'select') then 'EXPRESSION'
                        when exists (select from unnest(i.indkey) key
                                      where key > 0 and not has_column_privilege(t.oid, key, 'select')) then 'NO_SELECT'
                        else 'NOT_ANALYZED' end as statistics_gap,
                   (select min(b.pid) from builds b
                     where b.relation = t.oid and (i.indisvalid or coalesce(b.index, c.oid) = c.oid)) as builder,
                   i.indisready,
                   case when t.relallvisible >= t.relpages and pg_stat_get_dead_tuples(t.oid) > 0
                         and t.oid not in (table closed)
                        then pg_relation_size(t.oid) = t.relpages::int8 * current_setting('block_size')::int end as clean,
                   t.reltuples::int8, pg_stat_get_live_tuples(t.oid) as live, pg_stat_get_dead_tuples(t.oid) as dead,
                   pg_stat_get_tuples_inserted(t.oid) as inserted, pg_stat_get_tuples_deleted(t.oid) as deleted,
                   pg_stat_get_tuples_updated(t.oid) as updated, pg_stat_get_tuples_hot_updated(t.oid) as hot,
                   pg_stat_get_mod_since_analyze(t.oid) as changed,
                   greatest(pg_stat_get_last_vacuum_time(t.oid), pg_stat_get_last_autovacuum_time(t.oid)) as vacuumed,
                   greatest(pg_stat_get_last_analyze_time(t.oid), pg_stat_get_last_autoanalyze_time(t.oid)) as analyzed,
                   pg_stat_get_vacuum_count(t.oid) + pg_stat_get_autovacuum_count(t.oid) as vacuums, %s
              from pg_index i
              join pg_class c on c.oid = i.indexrelid
              join pg_class t on t.oid = i.indrelid
             where i.indexrelid = any (?::int8[]::oid[])""";

    /// By OID. An index that has been dropped meanwhile is missing.
    public static Map<Long, IndexState> read(
            DatabaseChannel channel,
            ServerFacts server,
            List<Long> indexes,
            Map<Long, List<ChangedCollation>> collations)
            throws ReadException {
        Holders holders = new Holders(channel);
        Map<Long, Privileges> privileges = Grants.read(channel, indexes);
        Map<Long, Activity.Usage> usages = ScanCounters.read(channel, server, indexes);
        String query = QUERY.replace("%s", VacuumSettings.columns(server.version()));
        List<Row> rows = new ArrayList<>();
        for (int first = 0; first < indexes.size(); first += AT_ONCE) {
            ask(channel, query, indexes.subList(first, Math.min(indexes.size(), first + AT_ONCE)), rows);
        }
        rows.removeIf(row -> !row.has("file") || !usages.containsKey(row.key()));
        Map<Long, Activity.OpenWrite> open = OpenWrites.read(channel, indexes);
        Map<Long, IndexState> states = new HashMap<>();
        for (Row row : rows) {
            long oid = row.key();
            TableCounters counters = server.counting() && !server.standby() ? TableCounters.of(row) : null;
            Activity activity = new Activity(
                    server.standby(),
                    server.counting() ? usages.get(oid) : null,
                    counters == null ? null : counters.rows(),
                    counters == null ? null : counters.writes(),
                    counters == null ? null : VacuumSettings.of(row),
                    row.orNull("builder", Integer.class),
                    holders.concerning(oid),
                    privileges.get(oid),
                    open.get(oid),
                    collations.getOrDefault(oid, List.of()));
            states.put(oid, of(row, activity));
        }
        return states;
    }

    /// A lock may be taken after the query has looked for locks. It then fails at once and is put again in halves,
    /// until an index that still fails alone is taken for locked.
    private static void ask(DatabaseChannel channel, String query, List<Long> indexes, List<Row> rows)
            throws ReadException {
        Optional<List<Row>> answer = channel.unlessLocked(query, 0, indexes);
        if (answer.isPresent()) {
            rows.addAll(answer.get());
        } else if (indexes.size() == 1) {
            rows.addAll(channel.query(query, indexes.getFirst(), indexes));
        } else {
            ask(channel, query, indexes.subList(0, indexes.size() / 2), rows);
            ask(channel, query, indexes.subList(indexes.size() / 2, indexes.size()), rows);
        }
    }

    private static IndexState of(Row row, Activity activity) {
        return new IndexState(
                row.text("file"),
                row.number("filenode"),
                row.orNull("table_file", String.class),
                row.number("size"),
                row.flag("locked"),
                row.flag("indisready"),
                StatisticsGap.valueOf(row.text("statistics_gap")),
                activity);
    }
}
