package dev.pgfrag.storage.server;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.connection.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// The way to ask one database over the connection that all share.
record DatabaseChannel(SharedConnection connection, String database, Patience patience) {
    DatabaseChannel(SharedConnection connection, String database) {
        this(connection, database, Patience.always());
    }

    DatabaseChannel with(Patience other) {
        return new DatabaseChannel(connection, database, other);
    }

    /// See [Session#query].
    <T> List<T> query(String sql, Session.Row<T> row, Object... parameters) throws ReadException {
        return connection.query(database, patience, sql, row, parameters);
    }

    /// The rows of a query whose first column is an OID.
    <T> Map<Long, T> byOid(String sql, Session.Row<T> row, Object... parameters) throws ReadException {
        Map<Long, T> values = new HashMap<>();
        query(sql, one -> Map.entry(one.getLong(1), row.read(one)), parameters)
                .forEach(entry -> values.put(entry.getKey(), entry.getValue()));
        return values;
    }

    /// The row of a query that always has one.
    <T> T one(String sql, Session.Row<T> row, Object... parameters) throws ReadException {
        return query(sql, row, parameters).getFirst();
    }
}
