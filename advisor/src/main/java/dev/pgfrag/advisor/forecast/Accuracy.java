package dev.pgfrag.advisor.forecast;

/// How far a forecast can be relied on, the best first.
public enum Accuracy {
    /// Nothing outside the file can change the result.
    EXACT,
    /// Dead rows can only make the real index smaller.
    UPPER_BOUND,
    ESTIMATE
}
