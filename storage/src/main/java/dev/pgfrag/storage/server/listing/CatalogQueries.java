package dev.pgfrag.storage.server.listing;

import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.catalog.SystemTable;

/// The SQL for what a [dev.pgfrag.storage.catalog.DefinitionReader] needs of each catalog. It touches only catalogs, so
/// no lock on a table stalls it.
///
/// Names come as bytes: a SQL_ASCII database may hold some that no conversion to UTF-8 would let through.
///
/// @param narrowed whether [#RELATIONS] has run in the same transaction; otherwise the whole database is described
record CatalogQueries(ServerVersion version, boolean narrowed) {
    private static final int FIRST_WITH_NULLS_NOT_DISTINCT = 15;

    /// The tables that have one of some names or an index of such a name, and all tables that those stand for. With
    /// them come their indexes, and the relations that stand for any of these: a parent, or a TOAST table's owner.
    /// Their OIDs stay on the server for the queries of the same snapshot. A later one could have a new parent, or
    /// another index under the name after a concurrent rebuild.
    static final String RELATIONS = """
            with recursive link (child, owner) as materialized (
              select inhrelid, inhparent from pg_inherits
              union all select reltoastrelid, oid from pg_class where reltoastrelid <> 0),
            named (oid) as (
              select oid from pg_class where relname = any (?::text[]::name[])
              union select child from link join named on named.oid = link.owner),
            chain (oid) as (
              select unnest(array[indexrelid, indrelid]) from pg_index
              where indrelid in (select coalesce(indrelid, oid) from named left join pg_index on indexrelid = oid)
              union select owner from link join chain on chain.oid = link.child)
            select set_config('pgfrag.relations', array(table chain)::text, true) is null""";

    /// The catalogs of Citus and TimescaleDB that are safe to read. Any role that may create a schema could put a view,
    /// and so its own code, under TimescaleDB's name.
    static final String OF_EXTENSIONS = """
            select nspname || '.' || relname as name
            from pg_class c join pg_namespace n on n.oid = relnamespace
            where relname in ('pg_dist_partition', 'pg_dist_shard', 'hypertable') and relkind = 'r'
              and nspname in ('pg_catalog', '_timescaledb_catalog') and not relrowsecurity and not relhassubclass
              and has_schema_privilege(n.oid, 'usage') and has_table_privilege(c.oid, 'select')
              and not exists (select from pg_attribute
                              where attrelid = c.oid and attname in ('schema_name', 'table_name')
                                and atttypid <> 'name'::regtype)""";

    /// `datlocprovider` came with 15, and JSON lets one query ask all versions for it.
    String of(SystemTable table) {
        return switch (table) {
            case PG_CLASS -> """
                    select oid, %s, relnamespace, relam, relkind, relpersistence, relisshared, relispartition,
                      reltablespace, reltoastrelid, reltuples, relpages, reloptions
                    from pg_class where %s""".formatted(bytes("relname"), wanted("oid"));
            case PG_INDEX ->
                """
                    select indexrelid, indrelid, indnatts, indnkeyatts, indkey, indclass, indcollation, indoption,
                      indisunique, indisprimary, indisexclusion, indisvalid, indimmediate, indisreplident,
                      indisclustered, %s, %s, %s as indnullsnotdistinct,
                      (indrelid, indkey[0]) in (select conrelid, unnest(conkey) from pg_constraint where contype = 'f')
                        as referencing
                    from %s""".formatted(
                                bytes("indexprs"),
                                bytes("indpred"),
                                version.major() >= FIRST_WITH_NULLS_NOT_DISTINCT ? "indnullsnotdistinct" : "false",
                                indexes());
            case PG_ATTRIBUTE -> """
                    select attrelid, attnum, %s, atttypid, attlen, attalign, attcollation, attoptions
                    from %s, lateral (values (indexrelid), (indrelid)) part (oid)
                    join pg_attribute on attrelid = part.oid and attnum > 0
                    where attrelid = indexrelid or attnum = any (indkey) or relam = 3580""".formatted(bytes("attname"), indexes());
            case PG_COLLATION -> """
                    select oid, %s, collnamespace, collprovider, collisdeterministic, %s
                    from pg_collation where oid in (select unnest(indcollation) from %s)""".formatted(bytes("collname"), bytes("collcollate"), indexes());
            case PG_DATABASE -> """
                    select oid, to_jsonb(d) ->> 'datlocprovider' as datlocprovider, %s
                    from pg_database d where datname = current_database()""".formatted(bytes("datcollate"));
            case PG_TABLESPACE ->
                "select oid, %s from pg_tablespace where oid in (select reltablespace from %s)"
                        .formatted(bytes("spcname"), indexes());
            case PG_OPCLASS ->
                "select oid, %s, opcnamespace, opcfamily, opcintype, opcdefault from %s"
                        .formatted(bytes("opcname"), operatorClasses());
            case PG_AMPROC -> """
                    select amprocfamily, amproclefttype, amprocnum, amproc::oid from pg_amproc
                    where amproclefttype = amprocrighttype and amprocnum in (4, 11)
                      and amprocfamily in (select opcfamily from %s)""".formatted(operatorClasses());
            case PG_DEPEND -> """
                    select objid, deptype from pg_depend
                    where classid = 'pg_class'::regclass and refclassid = 'pg_extension'::regclass and %s""".formatted(wanted("objid"));
            case PG_NAMESPACE -> """
                    select oid, %s from pg_namespace
                    where oid in (select relnamespace from pg_class where %s
                                  union select opcnamespace from pg_opclass
                                  union select collnamespace from pg_collation)""".formatted(bytes("nspname"), wanted("oid"));
            case PG_AM -> "select oid, %s from pg_am".formatted(bytes("amname"));
            case PG_INHERITS -> "select inhrelid, inhparent from pg_inherits where " + wanted("inhrelid");
            case PG_CONSTRAINT -> "select distinct conindid from pg_constraint where " + wanted("conindid");
            case PG_DIST_PARTITION -> "select logicalrelid::oid from pg_catalog.pg_dist_partition";
            case PG_DIST_SHARD -> "select shardid::int8 from pg_catalog.pg_dist_shard";
            case HYPERTABLE ->
                "select %s, %s from _timescaledb_catalog.hypertable"
                        .formatted(bytes("schema_name"), bytes("table_name"));
        };
    }

    /// A FROM item for the indexes without partitions.
    private String indexes() {
        return """
                (select i.*, relam, reltablespace from pg_index i join pg_class on oid = indexrelid
                 where (relkind = 'i' or indisvalid and indexrelid not in (select inhparent from pg_inherits)) and %s) i""".formatted(wanted("indexrelid"));
    }

    private String operatorClasses() {
        return "pg_opclass where oid in (select unnest(indclass) from " + indexes() + ")";
    }

    private String wanted(String column) {
        return narrowed ? column + " in (select unnest(current_setting('pgfrag.relations')::oid[]))" : "true";
    }

    private static String bytes(String column) {
        return "convert_to(%1$s, 'SQL_ASCII') as %1$s".formatted(column);
    }
}
