package dev.pgfrag.storage.server.cost;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.server.listing.Holders;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.source.BuildSettings;
import dev.pgfrag.storage.source.Placement;
import dev.pgfrag.storage.source.TableLoad;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Reads the settings, tablespaces and table sizes that rebuilds depend on.
final class Placements {
    /// An archiver with neither a command nor a library counts no failure, but keeps all WAL as if it failed.
    private static final String SETTINGS = """
            select pg_size_bytes(current_setting('maintenance_work_mem')) as sort_memory,
                   least(current_setting('max_parallel_maintenance_workers')::int,
                         current_setting('max_parallel_workers')::int,
                         current_setting('max_worker_processes')::int) as workers,
                   pg_size_bytes(current_setting('min_parallel_table_scan_size')) as parallel_from,
                   pg_size_bytes(current_setting('effective_cache_size')) as cache,
                   current_setting('fsync')::bool as syncs,
                   pg_size_bytes(current_setting('max_wal_size')) as max_wal,
                   pg_size_bytes(current_setting('gin_pending_list_limit')) as pending_limit,
                   exists (select from %s where not active and restart_lsn is not null) as idle_slot,
                   (select current_setting('archive_mode') <> 'off'
                           and (last_failed_time > coalesce(last_archived_time, '-infinity')
                                or concat(current_setting('archive_command'), current_setting('archive_library', true)) = '')
                      from pg_stat_archiver) as archiver_fails""".formatted(Holders.VALID_SLOTS);

    private static final String PAGES = "case when exact then pg_relation_size(t.oid) / block_size else t.relpages end";

    /// A VACUUM takes a table and its TOAST table. It may freeze all pages of an old one, and from 18 on a fifth of
    /// those of any.
    private static final String VACUUMED_PAGES =
            """
            select sum(case when age(t.relfrozenxid) >= least(current_setting('vacuum_freeze_table_age')::int,
                                                              0.95 * current_setting('autovacuum_freeze_max_age')::int)
                              or mxid_age(t.relminmxid) >= current_setting('vacuum_multixact_freeze_table_age')::int
                            then part.pages
                            else least(part.pages, %s + case when current_setting('server_version_num')::int >= 180000
                                                             then part.pages / 5 else 0 end) end
                       + (select coalesce(sum(case when exact then pg_relation_size(x.oid) / block_size else x.relpages end), 0)
                            from pg_index o join pg_class x on x.oid = o.indexrelid where o.indrelid = t.oid))::int8
              from (select * from pg_class
                     where oid = any (array[t.oid, t.reltoastrelid,
                                            (select refobjid from pg_depend
                                              where t.relkind = 't' and classid = 'pg_class'::regclass and objid = t.oid
                                                and deptype = 'i')])) t,
                   lateral (select %s as pages offset 0) part""".formatted(TableLoad.UNSETTLED_PAGES.formatted("part.pages"), PAGES);

    /// `pg_relation_size` takes a lock, so the second parameter says whether to ask it. Of several temporary
    /// tablespaces a sort may take any, and the first stands for all. A test against the array of indexes could end
    /// up in an inner scan, which would sort it anew for each of them.
    private static final String PLACEMENTS =
            """
            set local work_mem = '32MB'; with indexes as materialized (
              select indrelid, array_agg(indexrelid) as oids
                from unnest(?::int8[]::oid[]) id join pg_index on indexrelid = id group by indrelid),
            tables as materialized (
              select t.oid, n.nspname, t.relname, indexes.oids,
                     own.pages * block_size as table_bytes, %s * block_size as scan_changes,
                     (%s) * block_size as vacuum_changes,
                     greatest(pg_stat_get_live_tuples(t.oid), t.reltuples)::int8 as live_rows,
                     nullif(greatest(t.reltuples, 0), 0)::int8 as table_rows,
                     (select sum(x.relpages) * block_size from pg_index o join pg_class x on x.oid = o.indexrelid
                       where o.indrelid = t.oid)::int8 as indexes_bytes,
                     substring(t.reloptions::text from '[{,]parallel_workers=([0-9]{1,4})')::int as workers
                from indexes
                join pg_class t on t.oid = indexes.indrelid
                join pg_namespace n on n.oid = t.relnamespace,
                     int8(current_setting('block_size')) block_size,
                     (select ?::bool) asked (exact),
                     lateral (select %s as pages offset 0) own)
            select c.oid, s.spcname, pg_relation_filepath(c.oid) as file,
                   table_bytes, scan_changes, vacuum_changes, live_rows, table_rows, indexes_bytes, workers,
                   coalesce((select spcname from pg_tablespace
                              where quote_ident(spcname) = btrim(split_part(current_setting('temp_tablespaces'), ',', 1))),
                            home.spcname) as sort_space,
                   (select nullif(setting::int8, -1) * 1024 from pg_settings where name = 'temp_file_limit') as temp_limit,
                   (select (select p.correlation::float8 from pg_stats p
                             where (p.schemaname, p.tablename, p.attname) = (t.nspname, t.relname, a.attname)
                               and not p.inherited)
                      from pg_attribute a where a.attrelid = t.oid and a.attnum = i.indkey[0]) as correlation
              from tables t
             cross join unnest(t.oids) id
              join pg_index i on i.indexrelid = id
              join pg_class c on c.oid = id
              join pg_database d on d.datname = current_database()
              join pg_tablespace home on home.oid = d.dattablespace
              join pg_tablespace s on s.oid = coalesce(nullif(c.reltablespace, 0), home.oid)""".formatted(TableLoad.SCANNED_PAGES.formatted("own.pages"), VACUUMED_PAGES, PAGES);

    private Placements() {}

    static BuildSettings settings(DatabaseChannel channel) throws ReadException {
        Row row = channel.one(SETTINGS);
        return new BuildSettings(
                row.number("sort_memory"),
                row.integer("workers"),
                row.number("parallel_from"),
                row.number("cache"),
                row.flag("syncs"),
                row.number("max_wal"),
                row.flag("idle_slot"),
                row.flag("archiver_fails"),
                row.number("pending_limit"));
    }

    /// While one of the tables is locked, the planner's sizes have to do.
    ///
    /// @param directory the data directory, if it is on this machine
    static Map<Long, Placement> read(DatabaseChannel channel, List<Long> indexes, @Nullable Path directory)
            throws ReadException {
        Optional<List<Row>> exact = channel.unlessLocked(PLACEMENTS, indexes, true);
        List<Row> rows = exact.isPresent() ? exact.get() : channel.query(PLACEMENTS, indexes, false);
        return rows.stream().collect(Collectors.toMap(Row::key, row -> placement(row, directory)));
    }

    private static Placement placement(Row row, @Nullable Path directory) {
        String tablespace = row.text("spcname");

        return new Placement(
                tablespace.equals("pg_global") ? Placement.DEFAULT_TABLESPACE : tablespace,
                row.text("sort_space"),
                row.number("table_bytes"),
                row.orNull("table_rows", Long.class),
                row.number("indexes_bytes"),
                row.orNull("correlation", Double.class),
                row.orNull("workers", Integer.class),
                new TableLoad(
                        row.number("table_bytes"),
                        row.number("live_rows"),
                        row.number("scan_changes"),
                        row.number("vacuum_changes")),
                row.orNull("temp_limit", Long.class),
                directory == null || !row.has("file") ? null : directory.resolve(row.text("file")));
    }
}
