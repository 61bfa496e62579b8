package dev.pgfrag.advisor.scan;

/// Along the index's own order, or against it.
public enum Direction {
    FORWARD,
    BACKWARD
}
