package dev.pgfrag.storage.server.rows;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import java.util.List;

/// Undoes what the driver and pgfrag have set, so that a function that is immutable only in name gives a sample what it
/// gives a REINDEX. The driver's login overrides `DateStyle` and `TimeZone`, and pgfrag empties the search path.
final class ExpressionSettings {
    /// The login hides the configuration file's values. The order of a date's fields survives it, and initdb gives
    /// `log_timezone` the value of `TimeZone`. Before 14 the driver would hear of a style other than ISO,
    /// and hang up.
    ///
    /// From 17 on, a REINDEX has no search path either. Before, a schema is taken only if no other role has put
    /// anything there or may do so, since our own query would find that too.
    private static final String QUERY = """
            with stored as (
                select distinct on (1) lower(split_part(one, '=', 1)) as name, substr(one, strpos(one, '=') + 1) as value
                  from pg_db_role_setting, unnest(setconfig) one
                 where setdatabase in (0, (select oid from pg_database where datname = current_database()))
                   and setrole in (0, (select oid from pg_roles where rolname = session_user))
                 order by 1, setrole desc, setdatabase desc),
            trusted as (
                select oid from pg_roles
                 where rolsuper or rolname = current_user
                    or rolname = 'pg_database_owner'
                       and (select o.rolsuper or o.rolname = current_user from pg_database d, pg_roles o
                             where d.datname = current_database() and o.oid = d.datdba)),
            path as (
                select string_agg(quote_ident(nspname) || ', ', '' order by place) as schemas
                  from unnest(?::text[]) with ordinality given (nspname, place) join pg_namespace n using (nspname)
                 where current_setting('server_version_num')::int < 170000
                   and not exists (select nspowner
                                   union select grantee from aclexplode(nspacl) where privilege_type = 'CREATE'
                                   union select proowner from pg_proc where pronamespace = n.oid
                                   union select oprowner from pg_operator where oprnamespace = n.oid
                                   union select typowner from pg_type where typnamespace = n.oid
                                   except select oid from trusted))
            select format('set local datestyle = %L; set local timezone = %L; set local search_path = pg_catalog, %spg_temp; ',
                          coalesce((select case when current_setting('server_version_num')::int >= 140000 then value
                                                else regexp_replace(regexp_replace(value, 'sql|postgres(ql)?', 'ISO', 'i'),
                                                                    'german', 'ISO, DMY', 'i') end
                                      from stored where name = 'datestyle'), 'ISO'),
                          coalesce((select value from stored where name = 'timezone'), current_setting('log_timezone')),
                          schemas) as statements
            from path""";

    private ExpressionSettings() {}

    /// Statements that last for one transaction.
    static String read(DatabaseChannel channel) throws ReadException {
        List<String> path = channel.one(
                        "set local search_path to default; select pg_catalog.current_schemas(false) as path")
                .list("path", String.class);
        return channel.one(QUERY, (Object) path.toArray(String[]::new)).text("statements");
    }
}
