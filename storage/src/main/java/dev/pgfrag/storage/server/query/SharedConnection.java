package dev.pgfrag.storage.server.query;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.connection.Connector;
import dev.pgfrag.storage.connection.QueryException;
import dev.pgfrag.storage.connection.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The one connection that a run holds, moved from database to database. However many threads examine indexes, the
/// server works on one query at a time.
public final class SharedConnection implements AutoCloseable {
    /// The setting came with 14, and may differ by role and database.
    private static final String IDLE_LIMIT =
            "select extract(epoch from current_setting('idle_session_timeout', true)::interval) * 1e9 as nanos";

    private final Connector connector;

    // Failures are remembered, so that a thousand indexes do not each wait for a server that is gone.
    private final Map<String, ReadException> refusals = new HashMap<>();
    private @Nullable ReadException loss;
    private @Nullable Session session;

    /// For how long the server lets the session be idle, or 0 for ever, and since when it has been.
    private long idleLimitNanos;

    private long idleSince;

    public SharedConnection(Connector connector) {
        this.connector = connector;
    }

    public synchronized DatabaseChannel connected(String database) throws ReadException {
        return new DatabaseChannel(this, open(database).database());
    }

    /// Forgets past failures, and a connection that has died while it was idle.
    public synchronized void revive() {
        refusals.clear();
        loss = null;
        try {
            if (session != null) {
                session.query("select");
            }
        } catch (QueryException _) {
            close();
        }
    }

    @Override
    public synchronized void close() {
        if (session != null) {
            session.close();
            session = null;
        }
    }

    /// What recovery has cancelled is asked once more, unless it is a query on rows, which the run can do without.
    synchronized List<List<Row>> run(String database, Patience patience, Session.Request request) throws ReadException {
        try {
            return attempt(database, patience, request);
        } catch (QueryException e) {
            if (e.fault() != QueryException.Fault.RECOVERY || request.onRows()) {
                throw e;
            }
            return attempt(database, patience, request);
        }
    }

    private List<List<Row>> attempt(String database, Patience patience, Session.Request request) throws ReadException {
        try {
            return open(database).run(request, patience.waits());
        } catch (QueryException e) {
            if (e.fault() == QueryException.Fault.CONNECTION_LOST) {
                loss = e;
                close();
            } else if (e.fault() == QueryException.Fault.RECOVERY) {
                close();
            } else if (e.fault() == QueryException.Fault.LOCKED) {
                patience.waitedInVain();
            }
            throw e;
        } finally {
            idleSince = System.nanoTime();
        }
    }

    private Session open(String database) throws ReadException {
        ReadException known = loss == null ? refusals.get(database) : loss;
        if (known != null) {
            throw known;
        }
        if (session == null || !session.database().equals(database) || mayHaveTimedOut()) {
            close();
            try {
                session = connector.open(database);
                idleLimitNanos = session.query(IDLE_LIMIT).getFirst().number("nanos");
                idleSince = System.nanoTime();
            } catch (ReadException e) {
                close();
                refusals.put(database, e);
                throw e;
            }
        }
        return session;
    }

    /// Reading a large file leaves the connection idle for long. A server that ends it then is not lost.
    private boolean mayHaveTimedOut() {
        return idleLimitNanos > 0 && System.nanoTime() - idleSince > idleLimitNanos / 2;
    }
}
