package dev.pgfrag.storage.connection;

import org.jspecify.annotations.Nullable;

/// What the user gave as `-h`, `-p`, `-U` and `-d`. The database may be a whole connection string.
public record ConnectionRequest(
        @Nullable String host,
        @Nullable String port,
        @Nullable String user,
        @Nullable String database) {

    /// Any of the four may hold a password.
    @Override
    public String toString() {
        return "ConnectionRequest";
    }
}
