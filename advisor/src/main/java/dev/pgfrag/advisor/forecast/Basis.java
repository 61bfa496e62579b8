package dev.pgfrag.advisor.forecast;

/// What a forecast was made from, the best first.
public enum Basis {
    ENTRIES,
    PAGE_SAMPLE,
    ROW_SAMPLE,
    FIGURES,
    STATISTICS
}
