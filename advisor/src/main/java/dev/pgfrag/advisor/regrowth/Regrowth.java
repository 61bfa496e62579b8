package dev.pgfrag.advisor.regrowth;

import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// An index's size up to the horizon if writes go on as lately.
///
/// @param rebuilt after the rebuild that was forecast
/// @param cured after a rebuild at a fillfactor that holds better; null if none does
/// @param backWithin see [#backWithin(Span, DoubleUnaryOperator)]
/// @param rough whether it rests on counters and signs, since the ages of the entries could not be read
/// @param worstCase whether the evidence also allows that all of the gain lasts
public record Regrowth(
        Span span,
        Curve leftAlone,
        Curve rebuilt,
        @Nullable Curve cured,
        @Nullable Span backWithin,
        boolean rough,
        boolean worstCase) {
    /// A curve has a point for the present, and one after each of these equal parts of the span.
    public static final int STEPS = 20;

    /// A rebuilt index is back once it has lost all but this share of its lead.
    private static final double BACK = 0.05;

    private static final double SETTLED = 1.02;

    /// The points that are tried for that lie this far apart, and so many reach down to a billionth of the span.
    private static final double RATIO = 1.05;

    private static final int TRIES = 425;

    /// @param fillfactor that of the rebuild; null for the index left alone
    public record Curve(@Nullable Integer fillfactor, List<Long> pages) {
        /// @param size the pages after so many turnovers
        public static Curve over(Span span, @Nullable Integer fillfactor, DoubleUnaryOperator size) {
            return new Curve(
                    fillfactor,
                    IntStream.rangeClosed(0, STEPS)
                            .mapToObj(step -> Math.round(size.applyAsDouble(span.turnovers() * step / STEPS)))
                            .toList());
        }

        /// The present is left out.
        public double meanPages() {
            return pages.stream()
                    .skip(1)
                    .mapToDouble(Long::doubleValue)
                    .average()
                    .orElseThrow();
        }
    }

    /// The index left alone comes first.
    public List<Curve> curves() {
        return cured == null ? List.of(leftAlone, rebuilt) : List.of(leftAlone, rebuilt, cured);
    }

    /// The mean saving of the rebuild over the span. Negative where it backfires.
    public long lastingPages() {
        return pagesSavedBy(rebuilt);
    }

    public long pagesSavedBy(Curve curve) {
        return Math.round(leftAlone.meanPages() - curve.meanPages());
    }

    /// What the rebuild still saves at the horizon. A rebuilt index that has stopped growing is at its working size,
    /// and is compared with today's, since the two curves settle a few VACUUM cycles apart by chance.
    public long finalPages() {
        long last = rebuilt.pages.getLast();
        boolean settled = last <= SETTLED * rebuilt.pages.get(STEPS * 3 / 4);
        return (settled ? leftAlone.pages.getFirst() : leftAlone.pages.getLast()) - last;
    }

    /// How soon the rebuilt index has caught up with the one left alone; null if it does not, or was never smaller.
    /// That can be minutes of a month, which the steps of a curve would not show.
    ///
    /// @param lead the pages that it saves after so many turnovers
    public static @Nullable Span backWithin(Span span, DoubleUnaryOperator lead) {
        double first = lead.applyAsDouble(0);
        for (int n = TRIES; n >= 0 && first > 0; n--) {
            Span part = span.part(Math.pow(RATIO, -n));
            if (lead.applyAsDouble(part.turnovers()) <= BACK * first) {
                return part;
            }
        }
        return null;
    }

    /// The same, as no more than the low end of what may last.
    public Regrowth asWorstCase() {
        return new Regrowth(span, leftAlone, rebuilt, cured, backWithin, true, true);
    }
}
