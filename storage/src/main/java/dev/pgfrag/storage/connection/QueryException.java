package dev.pgfrag.storage.connection;

import dev.pgfrag.storage.ReadException;
import org.jspecify.annotations.Nullable;

/// A query that failed. Unless the connection is lost, the session can go on.
public final class QueryException extends ReadException {
    public enum Fault {
        CONNECTION_LOST,
        /// A standby ended it, to go on with replay. The session is gone, but a new one can be opened.
        RECOVERY,
        /// A [RowQuery] ran into its time limit, or somebody cancelled it.
        CANCELLED,
        NOT_ALLOWED,
        LOCKED,
        /// The server met a page that it cannot use.
        DATA_CORRUPTED,
        /// A function that a [RowQuery] called did not find a function, table, type or schema by its name.
        NAME_NOT_FOUND,
        /// An expression of a [RowQuery] refused a row's value.
        VALUE_REFUSED,
        OTHER
    }

    private final Fault fault;

    QueryException(Fault fault, String message, @Nullable Exception cause) {
        super(message, cause);
        this.fault = fault;
    }

    public Fault fault() {
        return fault;
    }

    /// For a caller that can do without the answer, but not without the server.
    public void rethrowIfLost() throws QueryException {
        if (fault == Fault.CONNECTION_LOST) {
            throw this;
        }
    }
}
