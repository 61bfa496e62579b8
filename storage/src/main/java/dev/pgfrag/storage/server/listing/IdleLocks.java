package dev.pgfrag.storage.server.listing;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.server.query.ResultColumns;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Finds sessions that sit in a transaction with a lock on a table and no snapshot. They keep no dead rows, but the
/// last phases of a concurrent rebuild wait for them.
final class IdleLocks {
    /// Where the role may not see the state of a session, one without a snapshot is known to run no query.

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

    /// The oldest first, where the role may see that. Some may merely be between two statements.
    static List<Lock> read(DatabaseChannel channel) throws ReadException {
        return channel.query(QUERY, IdleLocks::lock);
    }

    private static Lock lock(ResultSet row) throws SQLException {

        return new Lock(
                row.getInt("pid"),
                row.getString("virtualtransaction"),
                ResultColumns.seconds(row, "seconds"),
                Set.copyOf(ResultColumns.list(row, "indexes", Long.class)));
    }
}
