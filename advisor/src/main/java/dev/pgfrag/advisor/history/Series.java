package dev.pgfrag.advisor.history;

import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.regrowth.Past;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.Activity;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The records of one index over time. It thins itself out, and so has about 60 at the most.
///
/// Records arrive in any order, since a backup has its own time, and any one of them may come from a wrong clock.
///
/// @param runs how many have seen the index, whether their record is still kept or not
/// @param sightings the oldest first, and never empty
public record Series(IndexName name, long runs, List<Sighting> sightings) {
    private static final int LATEST_KEPT = 4;
    private static final int REBUILDS_KEPT = 8;
    private static final int DAILY_FOR_DAYS = 14;
    private static final int WEEKLY_FOR_DAYS = 91;
    private static final int MONTHLY_FOR_DAYS = 730;

    /// Long enough for a yearly run, after which an index that nobody has seen is taken to be gone.
    private static final Duration FORGOTTEN_AFTER = Duration.ofDays(400);

    /// Clocks that are set right, and runs that overlap, differ by less.
    private static final Duration CLOCKS_AGREE_WITHIN = Duration.ofDays(1);

    /// A week has every weekday and the weekend in it.
    private static final Duration BEST_SPAN = Duration.ofDays(7);

    public record Sighting(Instant time, IndexRecord record) {
        /// Whether it is another look at the same backup or stopped cluster.
        private boolean repeats(Sighting other) {
            return time.equals(other.time)
                    && record.measurements().size()
                            == other.record.measurements().size()
                    && Objects.equals(record.storage(), other.record.storage())
                    && Objects.equals(record.writes(), other.record.writes());
        }
    }

    public static Series first(IndexName name, Sighting sighting) {
        return new Series(name, 1, List.of(sighting));
    }

    public Series plus(Sighting sighting) {
        List<Sighting> all = new ArrayList<>(sightings);
        all.removeIf(sighting::repeats);
        all.add(sighting);
        all.sort(Comparator.comparing(Sighting::time));
        return new Series(name, runs + 1, all).thinnedBefore(all.indexOf(sighting) - LATEST_KEPT + 1);
    }

    /// @param now a time that several runs agree has come
    public boolean isForgottenBy(Instant now) {
        return sightings.getLast().time.plus(FORGOTTEN_AFTER).isBefore(now);
    }

    /// What the series tells of the index as it was at a time, which for a backup lies before later records.
    public Past pastOf(Index index, Instant time) {
        List<Sighting> earlier = until(time);
        if (earlier.isEmpty()) {
            return Past.NONE;
        }
        Series seen = with(earlier).withoutStrays();
        // A lagging standby shows a file that has since been replaced, and has the past of that file.
        FileIdentity file = FileIdentity.of(index);
        int end = seen.sightings.size();
        while (file != null && hasReturned(file, seen.sightings.subList(0, end), List.of())) {
            end--;
        }
        return with(seen.sightings.subList(0, end)).past(index, time);
    }

    /// The series for a trend. One record that lies ahead of the latest run's clock is doubted; of several, the clock.
    Series believedAt(Instant clock) {
        List<Sighting> earlier = until(clock.plus(CLOCKS_AGREE_WITHIN));
        return !earlier.isEmpty() && earlier.size() == sightings.size() - 1 ? with(earlier) : this;
    }

    /// Leaves out each record that a wrong clock or a lagging standby has put among those of another file, where it
    /// would pass for two more rebuilds. Its file occurs elsewhere, and its number breaks the rising order.
    Series withoutStrays() {
        List<Sighting> kept = new ArrayList<>();
        for (int n = 0; n < sightings.size(); n++) {
            FileIdentity file = sightings.get(n).record.storage();
            List<Sighting> later = sightings.subList(n + 1, sightings.size());
            if (file == null || !(hasReturned(file, kept, later) || isEarly(file, kept, later))) {
                kept.add(sightings.get(n));
            }
        }
        return with(kept);
    }

    /// Whether a file is seen after its successor, as on a standby that lags. That can last for many runs.
    private static boolean hasReturned(FileIdentity file, List<Sighting> earlier, List<Sighting> later) {
        FileIdentity before =
                earlier.isEmpty() ? null : earlier.getLast().record.storage();
        return before != null && file.predates(before) && (holds(earlier, file) || holds(later, before));
    }

    /// Whether a single record shows a file before its predecessor, as a clock that is behind makes it.
    private static boolean isEarly(FileIdentity file, List<Sighting> earlier, List<Sighting> later) {
        FileIdentity after = later.isEmpty() ? null : later.getFirst().record.storage();
        return after != null
                && after.predates(file)
                && holds(later, file)
                && (earlier.isEmpty() || !file.equals(earlier.getLast().record.storage()));
    }

    private Past past(Index index, Instant now) {
        FileIdentity storage = FileIdentity.of(index);
        Activity.Writes writes = index.writes();
        List<Integer> replaced = new ArrayList<>(beforeRebuilds());
        if (sightings.getLast().record.isReplacedBy(storage)) {
            replaced.add(sightings.size() - 1);
        }
        Past.Run recent = null;
        List<Instant> known = new ArrayList<>();
        List<Instant> counted = new ArrayList<>();
        List<Instant> silent = new ArrayList<>();
        List<Instant> times = Stream.concat(sightings.stream().map(Sighting::time), Stream.of(now))
                .toList();
        List<Past.Run> beforeRebuilds = new ArrayList<>();
        List<Past.Run> sinceRebuild = new ArrayList<>();
        for (int n = sightings.size() - 1;
                n >= 0 && isSameTable(sightings.get(n).record.storage(), storage);
                n--) {
            IndexRecord record = sightings.get(n).record;
            // Counters that fell between two runs were reset, and nothing before that can be compared.
            if (record.writes() != null) {
                writes = writes != null && writes.since(record.writes()) != null ? record.writes() : null;
            }
            Activity.Writes comparable = record.writes() == null ? null : writes;
            if (!record.isReplacedBy(storage)) {
                known.add(times.get(n));
                if (comparable != null) {
                    counted.add(times.get(n));
                }
            }
            if (comparable != null && isUnwrittenSince(comparable, index)) {
                silent.add(times.get(n));
            }
            if (record.entries() == null) {
                continue;
            }
            Past.Run run = new Past.Run(
                    Duration.between(sightings.get(n).time, now),
                    record.measurements().size() / index.source().blockSize(),
                    record.entries(),
                    comparable);
            boolean better = recent == null
                    || (recent.ago().compareTo(BEST_SPAN) < 0 && (run.writes() != null || recent.writes() == null));
            if (better && !(n == 0 && Clocks.firstStandsApart(times))) {
                recent = run;
            }
            if (replaced.contains(n)) {
                beforeRebuilds.addFirst(run);
            } else if (!replaced.isEmpty() && n > replaced.getLast()) {
                sinceRebuild.addFirst(run);
            }
        }
        return new Past(
                recent,
                List.copyOf(beforeRebuilds),
                List.copyOf(sinceRebuild),
                finding(sightings.getLast().record, storage),
                new Past.Proven(Clocks.proven(known), Clocks.proven(counted), Clocks.proven(silent)),
                Clocks.firstStandsApart(times.reversed()));
    }

    private static Past.@Nullable Finding finding(IndexRecord last, @Nullable FileIdentity storage) {
        Measurements figures = last.measurements();
        return last.promise() == null || figures.reclaimableBytes() == null || !Objects.equals(last.storage(), storage)
                ? null
                : new Past.Finding(figures.verdict() == Verdict.REBUILD, figures.reclaimableBytes(), figures.size());
    }

    private static boolean isUnwrittenSince(Activity.Writes earlier, Index index) {
        Activity.Writes now = index.writes();
        return now != null && now.added() == earlier.added() && now.removed() == earlier.removed();
    }

    /// The places of the last sightings before the latest rebuilds.
    List<Integer> beforeRebuilds() {
        List<Integer> places = IntStream.range(0, sightings.size() - 1)
                .filter(n -> sightings
                        .get(n)
                        .record
                        .isReplacedBy(sightings.get(n + 1).record.storage()))
                .boxed()
                .toList();
        return places.subList(Math.max(0, places.size() - REBUILDS_KEPT), places.size());
    }

    /// Keeps the first sighting of each day, week or four weeks by its age, and both sides of a rebuild.
    ///
    /// @param place of the first that stays anyway. Ages count from it, since later runs confirm its time.
    private Series thinnedBefore(int place) {
        if (place <= 0) {
            return with(sightings);
        }
        Series ordered = withoutStrays();
        Set<Sighting> besideRebuilds = Collections.newSetFromMap(new IdentityHashMap<>());
        ordered.beforeRebuilds().forEach(n -> besideRebuilds.addAll(ordered.sightings.subList(n, n + 2)));
        long today = day(sightings.get(place));
        List<Sighting> kept = new ArrayList<>();
        for (int n = 0; n < sightings.size(); n++) {
            long day = day(sightings.get(n));
            long period = today - day < DAILY_FOR_DAYS ? 1 : today - day < WEEKLY_FOR_DAYS ? 7 : 28;
            boolean opensPeriod = n == 0 || day(sightings.get(n - 1)) / period != day / period;
            if ((opensPeriod && today - day < MONTHLY_FOR_DAYS)
                    || n >= place
                    || besideRebuilds.contains(sightings.get(n))) {
                kept.add(sightings.get(n));
            }
        }
        return with(kept);
    }

    private Series with(List<Sighting> others) {
        return new Series(name, runs, List.copyOf(others));
    }

    private List<Sighting> until(Instant time) {
        return sightings.stream().filter(one -> !one.time.isAfter(time)).toList();
    }

    private static boolean holds(List<Sighting> sightings, FileIdentity file) {
        return sightings.stream().anyMatch(one -> file.equals(one.record.storage()));
    }

    private static long day(Sighting sighting) {
        return LocalDate.ofInstant(sighting.time, ZoneOffset.UTC).toEpochDay();
    }

    private static boolean isSameTable(@Nullable FileIdentity one, @Nullable FileIdentity other) {
        return one != null && other != null && (one.equals(other) || one.replaces(other));
    }
}
