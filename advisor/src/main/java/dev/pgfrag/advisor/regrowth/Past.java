package dev.pgfrag.advisor.regrowth;

import dev.pgfrag.storage.stats.Activity;
import java.time.Duration;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What earlier runs saw of one index.
///
/// @param recent the run from which rates are measured: best about a week old, and otherwise the oldest. Null if
///     there is none.
/// @param beforeRebuilds for each rebuild that has been seen, the last run before it; the oldest first
/// @param sinceRebuild the runs after the last of those rebuilds; the oldest first
/// @param last that of the latest run; null unless it saw the present file, and its horizon is on record
/// @param clockDoubted whether the present time lies so far after the last run that it may be wrong
public record Past(
        @Nullable Run recent,
        List<Run> beforeRebuilds,
        List<Run> sinceRebuild,
        @Nullable Finding last,
        Proven proven,
        boolean clockDoubted) {
    public static final Past NONE =
            new Past(null, List.of(), List.of(), null, new Proven(Duration.ZERO, Duration.ZERO, Duration.ZERO), false);

    /// An index with this share of the size and of the waste that it had before a rebuild is back where it was.
    private static final double AS_BLOATED = 0.9;

    private static final double GROWN = 1.02;

    /// A rebuild that frees less than a fifth has no gain that could be undone.
    private static final double LEAST_WASTE = 0.2;

    /// As long as a baseline remembers a rebuild. After that, the cause may have gone.
    private static final Duration REMEMBERED = Duration.ofDays(90);

    /// Spans that hold even if one run's clock was wrong.
    ///
    /// @param known for how long runs have seen the index in its present file
    /// @param counted for how long they have also seen its table's counters, none of which has fallen
    /// @param silent for how long those have shown no write
    public record Proven(Duration known, Duration counted, Duration silent) {}

    /// @param advised whether the verdict was to rebuild
    public record Finding(boolean advised, long reclaimableBytes, long size) {}

    /// Whether the last run found that the gain lasts; null unless its verdict depended on that.
    ///
    /// @param worthHaving takes a gain and a size
    public @Nullable Boolean lasted(BiPredicate<Long, Long> worthHaving) {
        return (last != null && worthHaving.test(last.reclaimableBytes, last.size))
                ? Boolean.valueOf(last.advised)
                : null;
    }

    /// Whether the index has needed more pages lately for no fewer entries, so that its room was of no use to the
    /// writes.
    public boolean hasGrown(long pages, long entries) {
        return recent != null
                && Stream.concat(Stream.of(recent), sinceRebuild.stream())
                        .filter(run -> run.ago.compareTo(recent.ago) <= 0)
                        .anyMatch(run -> pages > GROWN * run.pages && entries >= AS_BLOATED * run.entries);
    }

    /// A rebuild whose gain has gone.
    ///
    /// @param ago since the last run before it
    /// @param lasted for which share of the span
    public record Undone(Duration ago, double lasted, Span span) {
        /// If the gain went at an even pace.
        public double meanShareKept() {
            return lasted / 2;
        }
    }

    /// The last rebuild, if it was undone in less than this span.
    ///
    /// @param rebuiltPages what another rebuild would leave
    public @Nullable Undone undone(long pages, long rebuiltPages, Activity.@Nullable Writes writes, Span span) {
        if (beforeRebuilds.isEmpty() || writes == null) {
            return null;
        }
        Run before = beforeRebuilds.getLast();
        Run now = new Run(Duration.ZERO, pages, span.turnoverEntries(), writes);
        Activity.Writes since = before.writes == null ? null : writes.since(before.writes);
        double pagesPerEntry = (double) rebuiltPages / Math.max(1, now.entries);
        Predicate<Run> isBack = run -> run.pages >= AS_BLOATED * before.pages
                && run.waste(pagesPerEntry) >= AS_BLOATED * before.waste(pagesPerEntry);
        if (since == null || since.added() == 0 || before.waste(pagesPerEntry) < LEAST_WASTE || !isBack.test(now)) {
            return null;
        }
        // A purge also leaves many pages for each entry. A queue's entries swing by little of what passes through it.
        if (2 * now.entries < before.entries
                && 4 * (before.entries - now.entries) > since.added() * span.entriesPerRow()) {
            return null;
        }
        Run back = before.ago.compareTo(REMEMBERED) > 0
                ? now
                : sinceRebuild.stream().filter(isBack).findFirst().orElse(now);
        double took = Span.days(before.ago.minus(back.ago));
        Double days = span.days();
        double lasted = days == null
                ? Math.min((double) since.added() / Math.max(1, span.rows()), took / Span.days(Horizon.MONTH))
                : took / days;
        return lasted > 1 ? null : new Undone(before.ago, lasted, span);
    }

    /// @param entries the live ones
    /// @param writes the table's counters; null if the run had none, or if they have been reset since
    public record Run(Duration ago, long pages, long entries, Activity.@Nullable Writes writes) {
        /// The share of its pages that a rebuild would have freed.
        private double waste(double rebuiltPagesPerEntry) {
            return 1 - entries * rebuiltPagesPerEntry / Math.max(1, pages);
        }
    }
}
