package dev.pgfrag.storage.server.query;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.connection.QueryException;
import dev.pgfrag.storage.connection.RowQuery;
import dev.pgfrag.storage.connection.Session.Request;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/// The way to ask one database over the connection that all share. See [Request] for the parameters.
public record DatabaseChannel(SharedConnection connection, String database, Patience patience) {
    public DatabaseChannel(SharedConnection connection, String database) {
        this(connection, database, Patience.always());
    }

    public DatabaseChannel with(Patience other) {
        return new DatabaseChannel(connection, database, other);
    }

    public List<Row> query(String sql, Object... parameters) throws ReadException {
        return run(new Request(sql, parameters)).getFirst();
    }

    /// For one that reads no row of a table. Those that do go through its [TableBudget].
    public List<Row> query(RowQuery query, Object... parameters) throws ReadException {
        return run(new Request(query.sql(), List.of(parameters), true, Duration.ZERO))
                .getFirst();
    }

    /// The rows of each statement that gives any.
    public List<List<Row>> run(Request request) throws ReadException {
        return connection.run(database, patience, request);
    }

    /// The row of a query that always has one.
    public Row one(String sql, Object... parameters) throws ReadException {
        return query(sql, parameters).getFirst();
    }

    /// The rows of a query whose first column is an OID.
    public <T> Map<Long, T> byOid(String sql, Function<Row, T> read, Object... parameters) throws ReadException {
        return query(sql, parameters).stream().collect(Collectors.toMap(Row::key, read, (_, later) -> later));
    }

    /// Whether the role may call a function, which is checked even where a CASE would not call it.
    public boolean mayCall(String function) throws ReadException {
        return one("select has_function_privilege(?::text, 'execute') as may", function)
                .flag("may");
    }

    /// Empty if the query meets a lock, for which it does not wait.
    public Optional<List<Row>> unlessLocked(String sql, Object... parameters) throws ReadException {
        try {
            return Optional.of(with(Patience.never()).query(sql, parameters));
        } catch (QueryException e) {
            if (e.fault() != QueryException.Fault.LOCKED) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /// No rows if the query fails, for an answer that the run can do without.
    public List<Row> unlessRefused(String sql, Object... parameters) throws ReadException {
        try {
            return query(sql, parameters);
        } catch (QueryException e) {
            e.rethrowIfLost();
            return List.of();
        }
    }
}
