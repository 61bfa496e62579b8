package dev.pgfrag.advisor.regrowth;

import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// An index's size over one turnover if writes go on as lately. A turnover is the time in which as many entries are
/// added as the index has live ones.
///
/// @param turnoverDays null without a rate
/// @param rebuilt after the rebuild that was forecast
/// @param cured after a rebuild at a fillfactor that holds better; null if none does
/// @param rough whether it rests on counters and signs, since the ages of the entries could not be read
public record Regrowth(
        long turnoverEntries,
        @Nullable Double turnoverDays,
        Curve leftAlone,
        Curve rebuilt,
        @Nullable Curve cured,
        boolean rough) {
    /// A curve has a point for the present, and one after each of these equal parts of the turnover.
    public static final int STEPS = 20;

    /// @param fillfactor that of the rebuild; null for the index left alone
    public record Curve(@Nullable Integer fillfactor, List<Long> pages) {
        /// The present is left out.
        public double meanPages() {
            return pages.stream().skip(1).mapToLong(Long::longValue).average().orElseThrow();
        }
    }

    /// The index left alone comes first.
    public List<Curve> curves() {
        return cured == null ? List.of(leftAlone, rebuilt) : List.of(leftAlone, rebuilt, cured);
    }

    /// The mean saving of the rebuild over the turnover. Negative where it backfires.
    public long lastingPages() {
        return pagesSavedBy(rebuilt);
    }

    /// The first step at which the rebuilt index is no longer the smaller one, if it was at first.
    public OptionalInt stepsUntilGone() {
        OptionalInt gone = IntStream.rangeClosed(0, STEPS)
                .filter(step -> rebuilt.pages.get(step) >= leftAlone.pages.get(step))
                .findFirst();
        return gone.orElse(0) == 0 ? OptionalInt.empty() : gone;
    }

    public long pagesSavedBy(Curve curve) {
        return Math.round(leftAlone.meanPages() - curve.meanPages());
    }
}
