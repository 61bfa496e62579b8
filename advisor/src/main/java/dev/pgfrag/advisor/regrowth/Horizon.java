package dev.pgfrag.advisor.regrowth;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/// How far the lasting gain is asked to look ahead. For each index that comes to a [Span].
public sealed interface Horizon {
    Duration MONTH = Duration.ofDays(30);
    Horizon DEFAULT = new Time(MONTH);

    /// How many an index is given to settle. A queue takes two.
    double VACUUM_CYCLES = 8;

    /// @param entries the index's live ones
    /// @param turnoverDays null without a rate
    /// @param settling the turnovers that it takes at the least to reach its working size; 0 if that is unknown
    /// @param deaths for each entry that arrives; 1 if that is unknown
    Span span(long entries, @Nullable Double turnoverDays, double settling, double deaths);

    /// Without a rate, it stands for a span in which most indexes settle. One that grows never does, and is followed
    /// until its entries have doubled, or pages of a far future would swamp what is saved today.
    record Time(Duration time) implements Horizon {
        private static final double TURNOVERS = 4;

        @Override
        public Span span(long entries, @Nullable Double turnoverDays, double settling, double deaths) {
            return new Span(
                    entries,
                    turnoverDays,
                    turnoverDays == null
                            ? Math.max(Math.min(TURNOVERS, 1 / (1 - deaths)), settling)
                            : Span.days(time) / turnoverDays);
        }
    }

    record Turnovers(double count) implements Horizon {
        @Override
        public Span span(long entries, @Nullable Double turnoverDays, double settling, double deaths) {
            return new Span(entries, turnoverDays, count);
        }
    }
}
