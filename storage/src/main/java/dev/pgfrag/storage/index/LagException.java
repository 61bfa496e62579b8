package dev.pgfrag.storage.index;

import dev.pgfrag.storage.ReadException;

/// The pages are too far from one consistent state to be used. Another reading or another route may do.
public final class LagException extends ReadException {
    public LagException(String message) {
        super(message);
    }

    /// @param sign what shows that the file is behind
    public static LagException of(Index index, String sign) {
        return new LagException("the file lags behind its server or WAL (" + sign + "); "
                + (index.onServer() == null
                        ? "connect to the server, or read it after a clean shutdown"
                        : "leave --via out, or ask again after a checkpoint"));
    }
}
