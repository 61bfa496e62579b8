package dev.pgfrag.advisor.scan;

/// How a scan's reads reach the device.
public enum Io {
    /// Through the page cache with the kernel's readahead, as a server reads by default.
    READAHEAD,
    NO_READAHEAD,
    /// Past the page cache.
    DIRECT,
    /// With readahead, and with leaves and table blocks announced before they are needed.
    PREFETCH;

    boolean readsAhead() {
        return this == READAHEAD || this == PREFETCH;
    }
}
