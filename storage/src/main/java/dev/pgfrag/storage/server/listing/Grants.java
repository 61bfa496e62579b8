package dev.pgfrag.storage.server.listing;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.stats.Privileges;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/// Asks what the connected role may do with indexes. The query takes no lock on them or their tables.
final class Grants {
    /// Up to 16 maintenance is the owner's, and from 17 a privilege. A TOAST table goes by the table that it serves.
    private static final String QUERY = """
            select i.indexrelid, current_user as role, pg_has_role(t.relowner, 'usage') as owner,
                   case when current_setting('server_version_num')::int < 170000 then pg_has_role(t.relowner, 'usage')
                        else has_table_privilege(coalesce(main.oid, t.oid), 'maintain') end as maintain,
                   not t.relisshared and pg_has_role(d.datdba, 'usage') as owns_database,
                   has_schema_privilege(t.relnamespace, 'usage') as in_schema, main.oid is not null as toast,
                   has_schema_privilege(main.relnamespace, 'usage') as in_main_schema,
                   others.count, others.pages * current_setting('block_size')::int as bytes, others.deferrable,
                   (select array_agg(relam::int8) from pg_index join pg_class on oid = indexrelid
                     where indrelid = main.oid) as methods
              from pg_index i
              join pg_class t on t.oid = i.indrelid
              join pg_database d on d.datname = current_database()
              left join pg_class main on main.reltoastrelid = t.oid
              left join (select indrelid, count(*), sum(relpages) as pages, bool_or(not indimmediate) as deferrable
                           from pg_index join pg_class on oid = indexrelid
                          where indisvalid and not indisexclusion group by indrelid) others on others.indrelid = main.oid
             where i.indexrelid in (select unnest(?::int8[])::oid)""";

    private Grants() {}

    /// By OID. An index that has been dropped meanwhile is missing.
    static Map<Long, Privileges> read(DatabaseChannel channel, List<Long> indexes) throws ReadException {
        return channel.byOid(QUERY, Grants::of, indexes);
    }

    private static Privileges of(Row row) {
        return new Privileges(
                row.text("role"),
                row.flag("owner"),
                row.flag("maintain"),
                row.flag("maintain") || row.flag("owns_database"),
                row.flag("in_schema"),
                row.flag("toast")
                        ? new Privileges.ToastOwner(
                                row.flag("in_main_schema"),
                                row.integer("count"),
                                row.number("bytes"),
                                row.flag("deferrable"),
                                row.list("methods", Long.class).stream()
                                        .map(AccessMethod::of)
                                        .collect(Collectors.toSet()))
                        : null);
    }
}
