package dev.pgfrag.storage.connection;

import dev.pgfrag.storage.ReadException;

/// A query that failed. Unless the connection is lost, the session can go on.
public final class QueryException extends ReadException {
    public enum Kind {
        CONNECTION_LOST,
        NOT_ALLOWED,
        OTHER
    }

    private final Kind kind;

    QueryException(Kind kind, String message, Exception cause) {
        super(message, cause);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }
}
