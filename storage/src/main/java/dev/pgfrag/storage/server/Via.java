package dev.pgfrag.storage.server;

/// The route that the user asks for. After `AUTO` they stand from the best to the least demanding.
public enum Via {
    AUTO,
    FILES,
    PAGES,
    PGSTATINDEX,
    ESTIMATE
}
