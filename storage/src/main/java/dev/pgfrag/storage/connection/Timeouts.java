package dev.pgfrag.storage.connection;

import java.time.Duration;

/// How long a query may wait for a lock, and how long it may take in all. Zero means no limit.
public record Timeouts(Duration lock, Duration statement) {
    /// The statement limit leaves room for pgstatindex, which reads a whole index in one call.
    public static final Timeouts DEFAULT = new Timeouts(Duration.ofSeconds(2), Duration.ofMinutes(5));
}
