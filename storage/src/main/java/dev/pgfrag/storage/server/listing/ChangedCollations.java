package dev.pgfrag.storage.server.listing;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.index.Spelling;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.stats.ChangedCollation;
import dev.pgfrag.storage.stats.ChangedCollation.Dependent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/// Finds the collations of one database whose version has changed, and the indexes that use them. A server knows the
/// versions of ICU's, from 13 on those of the C library's too, and from 15 on that of the database's default.
public final class ChangedCollations {
    private static final int FIRST_WITH_DATABASE_VERSION = 15;

    /// Asking for a version opens the collation, so the hundreds that nothing uses are not asked. No dependency is
    /// recorded on one that is built in.
    private static final String NAMED = """
            select c.oid, convert_to(nspname, 'SQL_ASCII') as schema, convert_to(collname, 'SQL_ASCII') as name,
                   collversion as recorded, pg_collation_actual_version(c.oid) as actual
              from pg_collation c join pg_namespace n on n.oid = collnamespace
             where collversion is not null and c.oid <> 100
               and (c.oid < 10000
                    or c.oid in (select refobjid from pg_depend where refclassid = 'pg_collation'::regclass))""";

    private static final String DEFAULT = """
             union all
            select 100, null, null, datcollversion, pg_database_collation_actual_version(oid)
              from pg_database where datname = current_database()""";

    /// `pg_depend` misses the default collation, and one that an expression takes from its column. So this looks at
    /// the keys, at each function and comparison in the stored expressions, and into the types that compare text
    /// without having a collation themselves: rows, ranges, and `jsonb` in a B-tree.
    ///
    /// A temporary index was built by a process that is still running, and so with the present library.
    private static final String USES = """
            with recursive indexes as materialized (
                select i.*, relam, reltablespace from pg_index i join pg_class c on c.oid = indexrelid
                 where relkind = 'i' and relpersistence <> 't' and indisvalid and indrelid >= 16384),
            parts (whole, type, coll) as materialized (
                select oid, typelem, 0::oid from pg_type where typelem <> 0
                union all select oid, typbasetype, 0 from pg_type where typtype = 'd'
                union all select t.oid, atttypid, attcollation from pg_type t join pg_attribute on attrelid = typrelid
                           where attnum > 0 and not attisdropped
                union all select rngtypid, rngsubtype, rngcollation from pg_range
                union all select (to_jsonb(r) ->> 'rngmultitypid')::oid, rngtypid, 0 from pg_range r),
            keys (index, relam, type, coll) as (
                select indexrelid, relam, coalesce(t.atttypid, a.atttypid), indcollation[a.attnum - 1]
                  from indexes
                  join pg_attribute a on a.attrelid = indexrelid and a.attnum between 1 and indnkeyatts
                  left join pg_attribute t on t.attrelid = indrelid and t.attnum = indkey[a.attnum - 1]
                union select index, relam, parts.type, parts.coll from keys join parts on whole = keys.type),
            uses (index, coll) as (
                select index, coll from keys
                union select index, 100 from keys where type = 'jsonb'::regtype and relam = 403
                union select indexrelid, unnest(string_to_array(found[1], ' '))::oid
                        from indexes,
                             regexp_matches(concat(indexprs, indpred), ':inputcollid(?:s [(]o)? ([0-9 ]*[0-9])', 'g')
                                 found)
            select coll, index, pg_relation_filenode(index) as filenode, reltablespace
              from uses join indexes on indexrelid = index
             where coll = any (?::int8[]::oid[])
             order by index""";

    private ChangedCollations() {}

    /// By the OID of an index, for those that use any.
    public static Map<Long, List<ChangedCollation>> read(
            DatabaseChannel channel, Spelling spelling, ServerVersion version) throws ReadException {
        String versions = NAMED + (version.major() >= FIRST_WITH_DATABASE_VERSION ? DEFAULT : "");
        List<Row> changed =
                channel.query("select * from (" + versions + " offset 0) v where recorded <> actual order by oid");
        List<Row> uses = changed.isEmpty()
                ? List.of()
                : channel.query(USES, changed.stream().map(Row::key).toList());
        Map<Long, List<Dependent>> dependents = uses.stream()
                .collect(Collectors.groupingBy(
                        Row::key,
                        Collectors.mapping(
                                use -> new Dependent(
                                        use.number("index"), use.number("filenode"), use.number("reltablespace")),
                                Collectors.toUnmodifiableList())));
        Map<Long, List<ChangedCollation>> byIndex = new HashMap<>();
        for (Row row : changed) {
            ChangedCollation collation = new ChangedCollation(
                    row.key(),
                    row.has("name") ? spelling.name(row.bytes("schema"), row.bytes("name")) : null,
                    row.text("recorded"),
                    row.text("actual"),
                    dependents.getOrDefault(row.key(), List.of()));
            for (Dependent one : collation.indexes()) {
                byIndex.computeIfAbsent(one.index(), _ -> new ArrayList<>()).add(collation);
            }
        }
        return byIndex;
    }
}
