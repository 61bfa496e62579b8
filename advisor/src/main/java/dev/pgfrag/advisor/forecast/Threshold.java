package dev.pgfrag.advisor.forecast;

import dev.pgfrag.inspector.Inspection;

/// The gain at which the verdict turns, and so where a forecast has to be sure.
@FunctionalInterface
public interface Threshold {
    /// Both sizes are in bytes.
    boolean isMet(long current, long rebuilt);

    default boolean liesWithin(Forecast forecast, Inspection now) {
        return isMet(now.size(), forecast.pagesLow() * now.blockSize())
                != isMet(now.size(), forecast.pagesHigh() * now.blockSize());
    }
}
