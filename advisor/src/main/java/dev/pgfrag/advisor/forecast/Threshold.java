package dev.pgfrag.advisor.forecast;

import dev.pgfrag.inspector.Inspection;

/// The gain at which the verdict turns, and so where a forecast has to be sure.
@FunctionalInterface
public interface Threshold {
    /// For a forecast on which no verdict depends.
    Threshold NEVER = (_, _) -> false;

    /// Both sizes are in bytes.
    boolean isMet(long current, long rebuilt);

    default boolean liesWithin(Forecast forecast, long current, int blockSize) {
        return isMet(current, forecast.pagesLow() * blockSize) != isMet(current, forecast.pagesHigh() * blockSize);
    }

    default boolean liesWithin(Forecast forecast, Inspection now) {
        return liesWithin(forecast, now.size(), now.blockSize());
    }

    /// Met where either is. A forecast has to be sure of both.
    default Threshold or(Threshold other) {
        Threshold one = this;
        return new Threshold() {
            @Override
            public boolean isMet(long current, long rebuilt) {
                return one.isMet(current, rebuilt) || other.isMet(current, rebuilt);
            }

            @Override
            public boolean liesWithin(Forecast forecast, long current, int blockSize) {
                return one.liesWithin(forecast, current, blockSize) || other.liesWithin(forecast, current, blockSize);
            }
        };
    }
}
