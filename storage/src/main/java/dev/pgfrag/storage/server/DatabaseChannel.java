package dev.pgfrag.storage.server;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.connection.Session;
import java.util.List;

/// The way to ask one database over the connection that all share.
record DatabaseChannel(SharedConnection connection, String database) {
    /// See [Session#query].
    <T> List<T> query(String sql, Session.Row<T> row, Object... parameters) throws ReadException {
        return connection.query(database, sql, row, parameters);
    }

    /// The row of a query that always has one.
    <T> T one(String sql, Session.Row<T> row, Object... parameters) throws ReadException {
        return query(sql, row, parameters).getFirst();
    }
}
