package dev.pgfrag.advisor.scan;

/// Where a time comes from.
public enum TimeSource {
    MEASURED,
    MODELLED
}
