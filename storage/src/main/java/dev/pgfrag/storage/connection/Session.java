package dev.pgfrag.storage.connection;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.connection.QueryException.Fault;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.jdbc.PgResultSet;

/// A connection to one database, which can only read. Threads take turns.
///
/// Every query travels in one message with its own `BEGIN READ ONLY`, its settings and its `COMMIT`. So no snapshot
/// or lock outlives a query, and nothing is left on the server connection, which a pooler may lend to somebody else.
public final class Session implements AutoCloseable {
    /// How much longer than the statement timeout a server may stay silent before it counts as gone.
    private static final Duration GRACE = Duration.ofSeconds(30);

    private static final int CANCEL_SECONDS = 2;

    /// The SQLSTATE with which recovery ends a query. A read-only transaction at this level meets it nowhere else.
    private static final String CONFLICT = "40001";

    /// The least that `lock_timeout` can be, since zero turns it off.
    private static final Duration NO_WAIT = Duration.ofMillis(1);

    private static final String BEGIN = "begin isolation level read committed read only;"
            + " set local search_path = pg_catalog, pg_temp;"
            + " set local jit = off; set local max_parallel_workers_per_gather = 0;";

    private final Connection connection;
    private final String server;
    private final String database;
    private final Timeouts timeouts;
    private final Thread cancelAtExit = new Thread(this::cancel);
    private volatile boolean busy;
    private @Nullable QueryException lost;

    /// A thread that waits on a socket hears no interrupt, so queries run on this one while their caller waits.
    private final ExecutorService runner = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().name("pgfrag-query").daemon().factory());

    /// Statements with `?` for each parameter. A collection among those is an array of numbers.
    ///
    /// @param onRows whether it is a [RowQuery]
    /// @param limit holds if it is shorter than the statement timeout; zero for none
    public record Request(String sql, List<Object> parameters, boolean onRows, Duration limit) {
        public Request(String sql, Object... parameters) {
            this(sql, List.of(parameters), false, Duration.ZERO);
        }
    }

    Session(Connection connection, Endpoint endpoint, String database, Timeouts timeouts) throws SQLException {
        this.connection = connection;
        this.server = endpoint.toString();
        this.database = database;
        this.timeouts = timeouts;
        connection.setNetworkTimeout(
                Runnable::run,
                timeouts.statement().isZero() ? 0 : millis(timeouts.statement().plus(GRACE)));
        // The server would not notice that we are gone until it had read the whole index.
        Runtime.getRuntime().addShutdownHook(cancelAtExit);
    }

    public String database() {
        return database;
    }

    public List<Row> query(String sql, Object... parameters) throws QueryException {
        return run(new Request(sql, parameters), true).getFirst();
    }

    /// The rows of each statement that gives any. Only `pg_catalog` is on the search path. An interrupt of the caller
    /// cancels the request.
    ///
    /// @param waits false to fail as soon as it meets a lock
    public synchronized List<List<Row>> run(Request request, boolean waits) throws QueryException {
        Duration lockWait = waits ? timeouts.lock() : NO_WAIT;
        if (lost != null) {
            throw lost;
        }
        if (Thread.currentThread().isInterrupted()) {
            throw cancelled(new InterruptedException());
        }
        busy = true;
        Future<List<List<Row>>> answer = runner.submit(() -> execute(request, lockWait));
        try {
            return answer.get();
        } catch (InterruptedException e) {
            abandon(answer);
            Thread.currentThread().interrupt();
            throw cancelled(e);
        } catch (ExecutionException e) {
            switch (e.getCause()) {
                case QueryException failure -> throw failure;
                case Error error -> throw error;
                case null, default -> throw new IllegalStateException(e.getCause());
            }
        } finally {
            busy = false;
        }
    }

    /// Cancels a query and waits for its end. A server that does not end it loses its connection.
    private void abandon(Future<?> answer) {
        cancel();
        try {
            answer.get(CANCEL_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException _) {
            // That is how a cancelled query ends.
        } catch (InterruptedException | TimeoutException e) {
            lost = new QueryException(Fault.CONNECTION_LOST, "gave up the connection to " + server, e);
        }
    }

    private void cancel() {
        try {
            if (busy) {
                connection.unwrap(PGConnection.class).cancelQuery();
            }
        } catch (SQLException _) {
            // The statement timeout remains.
        }
    }

    private static QueryException cancelled(InterruptedException cause) {
        return new QueryException(Fault.OTHER, "cancelled", cause);
    }

    private List<List<Row>> execute(Request request, Duration lockWait) throws QueryException {
        int timeout = IntStream.of(millis(timeouts.statement()), millis(request.limit()))
                .filter(millis -> millis > 0)
                .min()
                .orElse(0);
        String whole = BEGIN + " set local statement_timeout = " + timeout + "; set local lock_timeout = "
                + millis(lockWait) + "; " + request.sql() + "\n; commit";
        try (PreparedStatement statement = connection.prepareStatement(whole)) {
            int place = 1;
            for (Object parameter : request.parameters()) {
                statement.setObject(
                        place++,
                        parameter instanceof Collection<?> numbers
                                ? numbers.stream()
                                        .mapToLong(number -> ((Number) number).longValue())
                                        .toArray()
                                : parameter);
            }
            List<List<Row>> results = new ArrayList<>();
            for (boolean hasRows = statement.execute();
                    hasRows || statement.getUpdateCount() >= 0;
                    hasRows = statement.getMoreResults()) {
                if (hasRows) {
                    results.add(ResultRow.all(statement.getResultSet().unwrap(PgResultSet.class)));
                }
            }
            return results;
        } catch (SQLException e) {
            throw failure(e, lockWait, request.onRows());
        }
    }

    @Override
    public void close() {
        runner.shutdown();
        try {
            if (lost == null) {
                connection.close();
            } else {
                connection.abort(Runnable::run);
            }
            Runtime.getRuntime().removeShutdownHook(cancelAtExit);
        } catch (SQLException | IllegalStateException _) {
            // Nothing was written, so a goodbye that fails loses nothing.
        }
    }

    private QueryException failure(SQLException e, Duration lockWait, boolean onRows) {
        QueryException failure = onRows ? Failures.withoutValues(e) : Failures.quoting(e);
        // A standby may end the session over a conflict, and still takes a new one.
        if (CONFLICT.equals(e.getSQLState())) {
            lost = new QueryException(Fault.RECOVERY, requireNonNull(failure.getMessage()), failure);
            return lost;
        }
        if (!rollBack()) {
            lost = new QueryException(
                    Fault.CONNECTION_LOST, "lost the connection to " + server + ": " + failure.getMessage(), failure);
            return lost;
        }
        if ("55P03".equals(e.getSQLState())) {
            String wait = lockWait.equals(NO_WAIT) ? "" : " for more than " + millis(lockWait) + " ms";
            return new QueryException(Fault.LOCKED, "locked by another session" + wait, failure);
        }
        return failure;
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
