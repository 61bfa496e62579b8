package dev.pgfrag.advisor.history;

import dev.pgfrag.advisor.regrowth.Span;
import dev.pgfrag.storage.stats.Activity;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// What the records of one index come to.
///
/// @param lastSeen by any run, even one whose record is left out of `sizes`
/// @param sizes the oldest first
/// @param growthBytesPerDay between rebuilds; null until the runs span an hour
public record Trend(
        IndexName name,
        long runs,
        Instant lastSeen,
        List<Size> sizes,
        @Nullable Long growthBytesPerDay,
        List<SeenRebuild> rebuilds) {
    private static final Duration SHORTEST_SPAN = Duration.ofHours(1);

    /// Older growth says little of today's.
    private static final Duration LONGEST_SPAN = Duration.ofDays(28);

    public record Size(Instant time, long bytes) {}

    /// @param seen the first run that saw the new file
    /// @param promisedBytes the forecast gain in the run before; null if it had none
    /// @param deliveredBytes by how much the index shrank between those two runs
    /// @param stillSavedBytes what was left of that in the latest run, or in the last before the next rebuild
    /// @param lasting null if the run before did not know the lasting gain
    public record SeenRebuild(
            Instant seen,
            @Nullable Long promisedBytes,
            long deliveredBytes,
            long stillSavedBytes,
            @Nullable Lasting lasting) {}

    /// The lasting gain of the run before a rebuild, and what came of it.
    ///
    /// @param horizon how far that run looked
    /// @param savedBytes the mean of what was still saved, over as much of the horizon as runs have seen
    public record Lasting(long promisedBytes, IndexRecord.Promise horizon, long savedBytes) {}

    /// @param clock that of the latest run on the history
    public static Trend of(Series series, Instant clock) {
        return of(series.believedAt(clock));
    }

    public static Trend of(Series recorded) {
        Series series = recorded.withoutStrays();
        List<Series.Sighting> all = series.sightings();
        List<Integer> places = series.beforeRebuilds();
        List<SeenRebuild> rebuilds = new ArrayList<>();
        for (int n = 0; n < places.size(); n++) {
            int before = places.get(n);
            rebuilds.add(rebuild(
                    all.get(before),
                    all.subList(before + 1, n + 1 < places.size() ? places.get(n + 1) + 1 : all.size())));
        }
        List<Size> sizes =
                all.stream().map(one -> new Size(one.time(), size(one))).toList();
        return new Trend(
                series.name(),
                series.runs(),
                recorded.sightings().getLast().time(),
                sizes,
                growth(all),
                List.copyOf(rebuilds));
    }

    /// Tells whether the latest run on an index's database saw it. Each database may have runs of its own.
    public static Predicate<Trend> inLatestRun(List<Trend> all) {
        Map<@Nullable String, Instant> latest = new HashMap<>();
        all.forEach(one -> latest.merge(one.name.database(), one.lastSeen, BinaryOperator.maxBy(Instant::compareTo)));
        return trend -> trend.lastSeen.equals(latest.get(trend.name.database()));
    }

    public long size() {
        return sizes.getLast().bytes;
    }

    /// @param since the runs that saw the new file
    private static SeenRebuild rebuild(Series.Sighting before, List<Series.Sighting> since) {
        Series.Sighting after = since.getFirst();
        return new SeenRebuild(
                after.time(),
                before.record().measurements().reclaimableBytes(),
                size(before) - size(after),
                stillSaved(before, after, since.getLast()),
                lasting(before, since));
    }

    /// Growth that a rebuild could not undo comes from new rows, and would have come anyway.
    private static long stillSaved(Series.Sighting before, Series.Sighting after, Series.Sighting later) {
        long delivered = size(before) - size(after);
        Long wasteAfter = after.record().measurements().reclaimableBytes();
        Long wasteLater = later.record().measurements().reclaimableBytes();
        long returned = wasteAfter == null || wasteLater == null ? size(later) - size(after) : wasteLater - wasteAfter;
        return Math.clamp(delivered - returned, 0, Math.max(0, delivered));
    }

    /// Each run stands for the time since the one before it, as old ones have been thinned out.
    private static @Nullable Lasting lasting(Series.Sighting before, List<Series.Sighting> since) {
        IndexRecord record = before.record();
        Long promised = record.measurements().lastingBytes();
        if (promised == null || record.entries() == null) {
            return null;
        }
        IndexRecord.Promise horizon = Objects.requireNonNullElse(
                record.promise(), new IndexRecord.Promise(record.entries(), record.entries(), null));
        double saved = 0;
        double seconds = 0;
        Instant last = before.time();
        for (Series.Sighting run : since) {
            if (seconds > 0 && !isWithin(horizon, before, run)) {
                break;
            }
            double weight = Math.max(1, Duration.between(last, run.time()).toSeconds());
            saved += weight * stillSaved(before, since.getFirst(), run);
            seconds += weight;
            last = run.time();
        }
        return new Lasting(promised, horizon, Math.round(saved / seconds));
    }

    /// Without counters, only the entries that have stayed show.
    private static boolean isWithin(IndexRecord.Promise horizon, Series.Sighting from, Series.Sighting run) {
        if (horizon.days() != null) {
            return Span.days(Duration.between(from.time(), run.time())) <= horizon.days();
        }
        IndexRecord first = from.record();
        IndexRecord later = run.record();
        Activity.Writes since = first.writes() == null || later.writes() == null
                ? null
                : later.writes().since(first.writes());
        long grown = first.entries() == null || later.entries() == null ? 0 : later.entries() - first.entries();
        return since == null ? grown <= horizon.entries() : since.added() <= horizon.rows();
    }

    private static @Nullable Long growth(List<Series.Sighting> all) {
        long bytes = 0;
        Duration span = Duration.ZERO;
        List<Instant> times = all.stream().map(Series.Sighting::time).toList();
        int first = Clocks.firstStandsApart(times) ? 1 : 0;
        int last = all.size() - (Clocks.firstStandsApart(times.reversed()) ? 2 : 1);
        for (int n = last; n > first && span.compareTo(LONGEST_SPAN) < 0; n--) {
            if (Objects.equals(
                    all.get(n).record().storage(), all.get(n - 1).record().storage())) {
                bytes += size(all.get(n)) - size(all.get(n - 1));
                span = span.plus(
                        Duration.between(all.get(n - 1).time(), all.get(n).time()));
            }
        }
        return span.compareTo(SHORTEST_SPAN) < 0
                ? null
                : Math.round((double) bytes * Duration.ofDays(1).toSeconds() / span.toSeconds());
    }

    private static long size(Series.Sighting sighting) {
        return sighting.record().measurements().size();
    }
}
