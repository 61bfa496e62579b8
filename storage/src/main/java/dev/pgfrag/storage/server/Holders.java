package dev.pgfrag.storage.server;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Activity.Holder;
import dev.pgfrag.storage.index.Definition;
import java.time.Duration;
import java.util.List;

/// Finds what would stall or defeat a rebuild in one database: the oldest of each kind.
final class Holders {
    /// Short transactions come and go, and a standby that keeps up is a few behind, so neither is worth a word. Where
    /// the role may not see since when a session's transaction is open, its horizon has to do.
    private static final String QUERY = """
            select distinct on (kind, catalogs_only) * from (
              select case when backend_type = 'walsender' or datid is null then 'STANDBY' else 'SESSION' end,
                     pid::text, age, extract(epoch from now() - xact_start)::int8, false
                from pg_stat_activity, greatest(age(backend_xmin), age(backend_xid)) age
               where age is not null and pid <> pg_backend_pid() and coalesce(datname = current_database(), true)
                 and pid not in (select pid from pg_stat_progress_vacuum)
                 and backend_type is distinct from 'autovacuum worker'
                 and (age > 10000 or xact_start < now() - interval '1 min'
                      or state = 'idle in transaction' and backend_xmin is not null
                      or age > 0 and datid is not null and coalesce(xact_start < now() - interval '1 s', state is null))
              union all
              select 'PREPARED_TRANSACTION', gid, age(transaction), extract(epoch from now() - prepared)::int8, false
                from pg_prepared_xacts where database = current_database()
              union all
              select 'REPLICATION_SLOT', slot_name::text, age, null, xmin is null
                from pg_replication_slots, coalesce(age(xmin), age(catalog_xmin)) age
               where age > 10000 or age is not null and not active
              union all
              select 'IDLE_SLOT', slot_name::text, 0, null, false
                from pg_replication_slots where not active and restart_lsn is not null and xmin is null
            ) holder (kind, name, age, seconds, catalogs_only)
            order by kind, catalogs_only, age desc, seconds desc nulls last, name""";

    /// @param catalogsOnly true of a logical slot, which keeps no dead rows of ordinary tables
    record Found(Holder holder, boolean catalogsOnly) {}

    private Holders() {}

    static List<Found> read(DatabaseChannel channel) throws ReadException {
        return channel.query(QUERY, row -> {
            Long seconds = row.getObject("seconds", Long.class);
            return new Found(
                    new Holder(
                            Holder.Kind.valueOf(row.getString("kind")),
                            row.getString("name"),
                            row.getLong("age"),
                            seconds == null ? null : Duration.ofSeconds(Math.max(0, seconds))),
                    row.getBoolean("catalogs_only"));
        });
    }

    static List<Holder> concerning(long index, List<Found> all) {
        return all.stream()
                .filter(found -> !found.catalogsOnly || index < Definition.FIRST_USER_OID)
                .map(Found::holder)
                .toList();
    }
}
