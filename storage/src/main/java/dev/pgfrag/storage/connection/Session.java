package dev.pgfrag.storage.connection;

import dev.pgfrag.storage.connection.QueryException.Kind;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A connection to one database, which can only read. Threads take turns.
///
/// Every query travels in one message with its own `BEGIN READ ONLY`, its settings and its `COMMIT`. So no snapshot
/// or lock outlives a query, and nothing is left on the server connection, which a pooler may lend to somebody else.
public final class Session implements AutoCloseable {
    /// How much longer than the statement timeout a server may stay silent before it counts as gone.
    private static final Duration GRACE = Duration.ofSeconds(30);

    private final Connection connection;
    private final String server;
    private final String database;
    private final Timeouts timeouts;
    private final String begin;
    private @Nullable QueryException lost;

    /// Makes a value of the current row.
    @FunctionalInterface
    public interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    Session(Connection connection, Endpoint endpoint, String database, Timeouts timeouts) throws SQLException {
        this.connection = connection;
        this.server = endpoint.toString();
        this.database = database;
        this.timeouts = timeouts;
        this.begin = "begin isolation level read committed read only;"
                + " set local search_path = pg_catalog, pg_temp;"
                + " set local lock_timeout = " + millis(timeouts.lock()) + ";"
                + " set local statement_timeout = " + millis(timeouts.statement()) + ";"
                + " set local jit = off; set local max_parallel_workers_per_gather = 0; ";
        connection.setNetworkTimeout(
                Runnable::run,
                timeouts.statement().isZero() ? 0 : millis(timeouts.statement().plus(GRACE)));
    }

    public String database() {
        return database;
    }

    /// The host and port, or the socket, for messages.
    public String server() {
        return server;
    }

    /// Runs one statement with `?` for each parameter. Only `pg_catalog` is on the search path.
    public synchronized <T> List<T> query(String sql, Row<T> row, Object... parameters) throws QueryException {
        if (lost != null) {
            throw lost;
        }
        try (PreparedStatement statement = connection.prepareStatement(begin + sql + "\n; commit")) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            boolean hasRows = statement.execute();
            while (!hasRows && statement.getUpdateCount() >= 0) {
                hasRows = statement.getMoreResults();
            }
            List<T> values = new ArrayList<>();
            try (ResultSet rows = statement.getResultSet()) {
                while (hasRows && rows.next()) {
                    values.add(row.read(rows));
                }
            }
            return values;
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /// The first row, if there is one.
    public <T> Optional<T> first(String sql, Row<T> row, Object... parameters) throws QueryException {
        return query(sql, row, parameters).stream().findFirst();
    }

    /// The row of a query that always has one.
    public <T> T one(String sql, Row<T> row, Object... parameters) throws QueryException {
        return query(sql, row, parameters).getFirst();
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException _) {
            // Nothing was written, so a goodbye that fails loses nothing.
        }
    }

    private QueryException failure(SQLException e) {
        String cause = Failures.cause(e);
        if (!rollBack()) {
            lost = new QueryException(Kind.CONNECTION_LOST, "lost the connection to " + server + ": " + cause, e);
            return lost;
        }
        return switch (String.valueOf(e.getSQLState())) {
            case "55P03" ->
                new QueryException(
                        Kind.LOCK_TIMEOUT,
                        "locked by another session for more than " + millis(timeouts.lock()) + " ms",
                        e);
            case "57014" -> new QueryException(Kind.STATEMENT_TIMEOUT, cause, e);
            case "42501" -> new QueryException(Kind.NOT_ALLOWED, cause, e);
            default -> new QueryException(Kind.OTHER, cause, e);
        };
    }

    /// Whether the server is still there.
    private boolean rollBack() {
        try (Statement statement = connection.createStatement()) {
            statement.execute("rollback");
            return true;
        } catch (SQLException _) {
            return false;
        }
    }

    private static int millis(Duration duration) {
        return Math.clamp(duration.toMillis(), 0, Integer.MAX_VALUE);
    }
}
