package dev.pgfrag.storage.server.cost;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.index.Database;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Spelling;
import dev.pgfrag.storage.name.QualifiedName;
import dev.pgfrag.storage.server.listing.Holders;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.source.ClusterSpace;
import dev.pgfrag.storage.source.ClusterSpace.WalHolder;
import dev.pgfrag.storage.source.DatabaseSpace;
import dev.pgfrag.storage.source.DatabaseSpace.RoomyTable;
import dev.pgfrag.storage.source.IndexSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/// Asks where a server's disk space is. It reads no table, waits for no lock and needs no privilege. A cloud's server
/// may refuse what has to do with its files, and a very large one may not answer in time.
final class Spaces {
    /// Asking for a size opens the relation, which is too much for each of a hundred thousand.
    private static final int MOST_MEASURED = 2000;

    private static final int MOST_ESTIMATED = 20;

    /// Padding and the ends of pages can make a full table look a third empty.
    private static final double ROOMY_SHARE = 0.5;

    private static final long FEWEST_ROOMY_BYTES = 1 << 20;

    /// The users' relations with their sizes, which are measured for as many as the parameter says. Those are the
    /// largest by the planner's figures, or by the counters where a table has grown since.
    private static final String SIZED = """
            with sized as (
              select *, case when measured then coalesce(pg_relation_size(oid), 0) else relpages * block_size end as bytes
                from (select c.*, i.indisvalid, block_size,
                             row_number() over (order by greatest(relpages, pg_stat_get_live_tuples(coalesce(indrelid, c.oid)) / 100) desc) <= ?
                               and c.oid not in (select relation from pg_locks
                                                  where mode = 'AccessExclusiveLock' and locktype = 'relation') as measured
                        from pg_class c left join pg_index i on i.indexrelid = c.oid,
                             int8(current_setting('block_size')) block_size
                       where relkind::text = any (string_to_array(?, ' ')) and relpersistence <> 't' and c.oid >= %s) ranked)
            """.formatted(Definition.FIRST_USER_OID);

    private static final String PARTS = SIZED + """
            select relkind, amname, indisvalid, sum(bytes)::int8 as bytes, bool_and(measured) as exact
              from sized left join pg_am a on a.oid = relam group by 1, 2, 3""";

    /// What a table's rows need, by the planner's widths, and with the larger count of rows where two disagree.
    /// A row of a TOAST table takes at most a quarter of a page. A table is left out unless the role sees all its
    /// statistics.
    private static final String NEEDS = SIZED + """
            select convert_to(n.nspname, 'SQL_ASCII') as schema, convert_to(o.relname, 'SQL_ASCII') as name,
                   t.relkind = 't' as toast, t.bytes,
                   (ceil(rows / greatest(1, floor((block_size - 24) * filled / width))) * block_size)::int8 as needed
              from (select * from sized where measured and relam = 2 and relpages > 0 offset 0) t
              join pg_class o on o.oid = coalesce((select oid from pg_class where reltoastrelid = t.oid), t.oid)
              join pg_namespace n on n.oid = o.relnamespace,
                   lateral (select greatest(pg_stat_get_live_tuples(t.oid),
                                            t.reltuples * greatest(1, t.bytes::float8 / block_size / t.relpages)) as rows,
                                   coalesce(substring(t.reloptions::text from '[{,]fillfactor=([0-9]{1,3})[,}]')::int, 100)
                                     / 100.0 as filled) counted,
                   lateral (select case when t.relkind = 't' then (block_size - 24) / 4
                                        when count(*) = (select count(*) from pg_attribute
                                                          where attrelid = t.oid and attnum > 0 and not attisdropped)
                                        then 28 + 8 * ceil((sum((1 - null_frac) * avg_width) + count(*) / 8) / 8) end as width
                              from pg_stats
                             where schemaname = n.nspname and tablename = t.relname and not inherited) stats
             where width is not null
             order by t.bytes desc""";

    /// The archiver is at the file that it fails on, or else after the last one that it has stored. `wal_keep_size` was
    /// `wal_keep_segments` before 13.
    private static final String HOLDERS = """
            with wal as (
              select coalesce(case when not pg_is_in_recovery() then pg_current_wal_lsn() end, pg_last_wal_replay_lsn())
                       - '0/0' as written,
                     pg_size_bytes(current_setting('wal_segment_size')) as segment)
            select * from (
              select 'SLOT', slot_name::text, written - (restart_lsn - '0/0'), not active from %s, wal
               union all
              select 'ARCHIVER', null,
                     written - mod(written, segment) - ((substr(file, 9, 8) || '/0')::pg_lsn - '0/0')
                       - (('0/' || substr(file, 17, 8))::pg_lsn - '0/0' + (not fails)::int) * segment,
                     fails or concat(current_setting('archive_command'), current_setting('archive_library', true)) = ''
                from pg_stat_archiver, wal,
                     coalesce(last_failed_time > coalesce(last_archived_time, '-infinity'), false) fails,
                     substring(case when fails then last_failed_wal else last_archived_wal end, '^[0-9A-F]{24}$') file
               where current_setting('archive_mode') = 'always'
                  or current_setting('archive_mode') = 'on' and not pg_is_in_recovery()
               union all
              select 'SETTING', name, least(written, setting::int8 * coalesce(pg_size_bytes('1' || unit), segment)), false
                from pg_settings, wal where name in ('wal_keep_size', 'wal_keep_segments')
            ) holder (kind, name, bytes, stuck)
             where bytes >= (select segment from wal)
             order by bytes desc, name""".formatted(Holders.VALID_SLOTS);

    private static final String OTHER_DATABASES = """
            select sum(case when seen then pg_database_size(oid) end)::int8 as bytes,
              count(*) filter (where not seen)::int4 as unseen
              from pg_database,
                   lateral (select has_database_privilege(oid, 'connect') or pg_has_role('pg_read_all_stats', 'usage') as seen) role
             where oid <> all (?::int8[]::oid[])""";

    private Spaces() {}

    static DatabaseSpace ofDatabase(ListedIndex any) throws ReadException {
        List<Row> parts = sized(any.channel(), PARTS, MOST_MEASURED, "r m t i");
        List<Row> whole = any.channel().unlessRefused("select pg_database_size(current_database()) as bytes");
        Map<String, Long> indexes = new TreeMap<>();
        parts.stream()
                .filter(part -> part.flag("indisvalid"))
                .forEach(part -> indexes.merge(part.text("amname"), part.number("bytes"), Long::sum));
        return new DatabaseSpace(
                bytes(parts, "rm"),
                bytes(parts, "t"),
                indexes,
                bytes(parts.stream().filter(part -> !part.flag("indisvalid")).toList(), "i"),
                whole.isEmpty()
                        ? null
                        : Long.valueOf(Math.max(0, whole.getFirst().number("bytes") - bytes(parts, "rmti"))),
                parts.stream().allMatch(part -> part.flag("exact")),
                roomyTables(any));
    }

    /// @param examined the OIDs of the databases that are counted apart
    static ClusterSpace ofCluster(DatabaseChannel channel, List<Long> examined) throws ReadException {
        List<Row> listed = channel.mayCall("pg_ls_waldir()")
                ? channel.unlessRefused("select sum(size)::int8 as bytes from pg_ls_waldir()")
                : List.of();
        Long wal = listed.isEmpty() ? null : listed.getFirst().number("bytes");
        List<WalHolder> holders = channel.unlessRefused(HOLDERS).stream()
                .map(row -> new WalHolder(
                        WalHolder.Kind.valueOf(row.text("kind")),
                        row.orNull("name", String.class),
                        Math.min(row.number("bytes"), wal == null ? Long.MAX_VALUE : wal),
                        row.flag("stuck")))
                .toList();
        return channel.unlessRefused(OTHER_DATABASES, examined).stream()
                .map(others ->
                        new ClusterSpace(wal, holders, others.orNull("bytes", Long.class), others.integer("unseen")))
                .findFirst()
                .orElse(new ClusterSpace(wal, holders, null, null));
    }

    private static List<RoomyTable> roomyTables(ListedIndex any) throws ReadException {
        Database database = any.definition().database();
        List<RoomyTable> roomy = new ArrayList<>();
        for (Row row : sized(any.channel(), NEEDS, MOST_ESTIMATED, "r m t")) {
            long bytes = row.number("bytes");
            long free = bytes - row.number("needed");
            if (free >= Math.max(FEWEST_ROOMY_BYTES, ROOMY_SHARE * bytes)) {
                QualifiedName name = new Spelling(database).name(row.bytes("schema"), row.bytes("name"));
                roomy.add(new RoomyTable(
                        database.name(),
                        name.quoted(any.server().version()),
                        row.flag("toast"),
                        new IndexSource.TableSpace(bytes, free)));
            }
        }
        roomy.sort(Comparator.comparingLong(table -> -table.space().freeBytes()));
        return roomy;
    }

    /// If a relation gets locked meanwhile, the planner's sizes have to do for all.
    private static List<Row> sized(DatabaseChannel channel, String query, int measured, String kinds)
            throws ReadException {
        Optional<List<Row>> rows = channel.unlessLocked(query, measured, kinds);
        return rows.isPresent() ? rows.get() : channel.query(query, 0, kinds);
    }

    private static long bytes(List<Row> parts, String kinds) {
        return parts.stream()
                .filter(part -> kinds.contains(part.text("relkind")))
                .mapToLong(part -> part.number("bytes"))
                .sum();
    }
}
