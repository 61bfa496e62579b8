package dev.pgfrag.storage.server.listing;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.stats.Activity.Holder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Finds what would stall or defeat a rebuild in one database: the oldest of each kind.
public final class Holders {
    /// The slots that still keep something. One that the server has invalidated goes on showing its old positions.
    /// The three columns that tell came with 13, 16 and 17.
    public static final String VALID_SLOTS = """
            (select * from pg_replication_slots s
              where to_jsonb(s) ->> 'wal_status' is distinct from 'lost'
                and to_jsonb(s) ->> 'conflicting' is distinct from 'true'
                and to_jsonb(s) ->> 'invalidation_reason' is null) slots""";

    /// Most roles cannot see what another's session is doing, or since when. A second look then tells a transaction
    /// that stays open from the short ones of a busy server.
    private static final Duration SECOND_LOOK = Duration.ofMillis(250);

    /// The transactions that hold a snapshot or have written, and whose start the role may not see. Only the workers
    /// of autovacuum have no role.
    private static final String UNDATED = """
            select l.virtualxid from pg_stat_activity a join pg_locks l using (pid)
             where l.locktype = 'virtualxid' and l.granted and a.datname = current_database() and a.xact_start is null
               and a.usesysid is not null and num_nonnulls(a.backend_xmin, a.backend_xid) > 0""";

    /// Short transactions come and go, and a standby that keeps up is a few behind, so neither is worth a word. The
    /// parameter is what [#UNDATED] gave at the first look.
    private static final String QUERY = """
            select distinct on (kind, catalogs_only) * from (
              select case when backend_type = 'walsender' or datid is null then 'STANDBY' else 'SESSION' end,
                     pid::text, age, extract(epoch from now() - xact_start)::int8, false
                from pg_stat_activity, greatest(age(backend_xmin), age(backend_xid)) age
               where age is not null and pid <> pg_backend_pid() and coalesce(datname = current_database(), true)
                 and pid not in (select pid from pg_stat_progress_vacuum)
                 and usesysid is not null
                 and (age > 10000 or xact_start < now() - interval '1 min'
                      or state = 'idle in transaction' and backend_xmin is not null
                      or age > 0 and datid is not null
                         and (xact_start < now() - interval '1 s'
                              or pid in (select pid from pg_locks where granted and virtualxid = any (?::text[]))))
              union all
              select 'PREPARED_TRANSACTION', gid, age(transaction), extract(epoch from now() - prepared)::int8, false
                from pg_prepared_xacts where database = current_database()
              union all
              select 'REPLICATION_SLOT', slot_name::text, age, null, xmin is null
                from %1$s, coalesce(age(xmin), age(catalog_xmin)) age
               where age > 10000 or age is not null and not active
              union all
              select 'IDLE_SLOT', slot_name::text, 0, null, false
                from %1$s where not active and restart_lsn is not null and xmin is null
            ) holder (kind, name, age, seconds, catalogs_only)
            order by kind, catalogs_only, age desc, seconds desc nulls last, name""".formatted(VALID_SLOTS);

    /// The sessions that sit in a transaction with a lock on a table and no snapshot, the oldest first. They keep no
    /// dead rows, but the last phases of a concurrent rebuild wait for them.
    ///
    /// Where the role may not see the state of a session, one without a snapshot is known to run no query.
    private static final String IDLE_LOCKS = """
            with locks as materialized (select * from pg_locks)
            select a.pid, l.virtualtransaction, extract(epoch from now() - a.xact_start)::int8 as seconds,
                   array_agg(distinct i.indexrelid::int8) as indexes
              from pg_stat_activity a
              join locks l on l.pid = a.pid and l.locktype = 'relation' and l.database = a.datid
              join pg_class t on t.oid = l.relation
              join pg_index i on i.indrelid in (t.oid, t.reltoastrelid)
             where a.datname = current_database() and a.pid <> pg_backend_pid() and a.backend_xmin is null
               and coalesce(a.state like 'idle in transaction%', true)
               and not exists (select from locks waiting where waiting.pid = a.pid and not waiting.granted)
               and a.pid not in (select pid from pg_stat_progress_vacuum
                                 union all select pid from pg_stat_progress_create_index)
             group by a.pid, l.virtualtransaction, a.xact_start
             order by a.xact_start, a.pid""";

    /// @param concerns by the OID of an index. A logical slot keeps dead rows only in catalogs, and a lock is on one
    /// table.
    private record Found(Holder holder, LongPredicate concerns) {}

    private final List<Found> found = new ArrayList<>();

    Holders(DatabaseChannel channel) throws ReadException {
        String[] undated = channel.query(UNDATED).stream()
                .map(row -> row.text("virtualxid"))
                .toArray(String[]::new);
        Set<String> idle = channel.query(IDLE_LOCKS).stream()
                .map(row -> row.text("virtualtransaction"))
                .collect(Collectors.toSet());
        if (undated.length > 0 || !idle.isEmpty()) {
            LockSupport.parkNanos(SECOND_LOOK.toNanos());
        }
        for (Row row : channel.query(QUERY, (Object) undated)) {
            Holder holder =
                    new Holder(Holder.Kind.valueOf(row.text("kind")), row.text("name"), row.number("age"), open(row));
            found.add(new Found(
                    holder, row.flag("catalogs_only") ? index -> index < Definition.FIRST_USER_OID : _ -> true));
        }
        for (Row lock : idle.isEmpty() ? List.<Row>of() : channel.query(IDLE_LOCKS)) {
            String process = Long.toString(lock.number("pid"));
            if (idle.contains(lock.text("virtualtransaction"))
                    && found.stream()
                            .noneMatch(other -> other.holder.kind() == Holder.Kind.SESSION
                                    && other.holder.name().equals(process))) {
                found.add(new Found(
                        new Holder(Holder.Kind.IDLE_LOCK, process, 0, open(lock)),
                        Set.copyOf(lock.list("indexes", Long.class))::contains));
            }
        }
    }

    List<Holder> concerning(long index) {
        Map<Holder.Kind, Holder> oldest = new EnumMap<>(Holder.Kind.class);
        for (Found one : found) {
            if (one.concerns.test(index)) {
                oldest.putIfAbsent(one.holder.kind(), one.holder);
            }
        }
        return List.copyOf(oldest.values());
    }

    /// The seconds are below zero for a transaction that began after our own.
    private static @Nullable Duration open(Row row) {
        return row.has("seconds") ? Duration.ofSeconds(Math.max(0, row.number("seconds"))) : null;
    }
}
