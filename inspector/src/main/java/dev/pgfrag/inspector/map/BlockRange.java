package dev.pgfrag.inspector.map;

/// The blocks from `first` to `last`, both included.
public record BlockRange(long first, long last) {
    public static final BlockRange ALL = new BlockRange(0, Long.MAX_VALUE);
}
