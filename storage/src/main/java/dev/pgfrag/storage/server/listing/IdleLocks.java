package dev.pgfrag.storage.server.listing;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.server.query.ResultColumns;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Finds sessions that sit in a transaction with a lock on a table and no snapshot. They keep no dead rows, but the
/// last phases of a concurrent rebuild wait for them.
final class IdleLocks {
    /// Most roles cannot see what another's session is doing, or since when. One without a snapshot runs no query, and
    /// a second look tells it from a client that is merely between two statements.
    private static final Duration SECOND_LOOK = Duration.ofMillis(250);

    private static final String QUERY = """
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

    /// @param indexes the OIDs of all indexes on the tables that it has locked
    record Lock(int process, String transaction, @Nullable Duration open, Set<Long> indexes) {}

    private IdleLocks() {}

    /// The oldest first, where the role may see that.
    static List<Lock> read(DatabaseChannel channel) throws ReadException {
        List<Lock> first = channel.query(QUERY, IdleLocks::lock);
        if (first.isEmpty()) {
            return first;
        }
        LockSupport.parkNanos(SECOND_LOOK.toNanos());
        Set<String> transactions = first.stream().map(Lock::transaction).collect(Collectors.toSet());
        return channel.query(QUERY, IdleLocks::lock).stream()
                .filter(lock -> transactions.contains(lock.transaction))
                .toList();
    }

    private static Lock lock(ResultSet row) throws SQLException {
        Long seconds = row.getObject("seconds", Long.class);
        return new Lock(
                row.getInt("pid"),
                row.getString("virtualtransaction"),
                seconds == null ? null : Duration.ofSeconds(Math.max(0, seconds)),
                Set.copyOf(ResultColumns.list(row, "indexes", Long.class)));
    }
}
