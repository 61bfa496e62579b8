package dev.pgfrag.storage.connection;

import dev.pgfrag.storage.ReadException;

/// A query that failed. Unless the connection is lost, the session can go on.
public final class QueryException extends ReadException {
    public enum Fault {
        CONNECTION_LOST,
        NOT_ALLOWED,
        LOCKED,
        /// The server met a page that it cannot use.
        DATA_CORRUPTED,
        OTHER
    }

    private final Fault fault;

    QueryException(Fault fault, String message, Exception cause) {
        super(message, cause);
        this.fault = fault;
    }

    public Fault fault() {
        return fault;
    }
}
