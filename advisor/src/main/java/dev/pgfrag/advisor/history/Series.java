package dev.pgfrag.advisor.history;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.regrowth.Past;
import dev.pgfrag.storage.index.Activity;
import dev.pgfrag.storage.index.Evidence;
import dev.pgfrag.storage.index.Index;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The records of one index over time. It thins itself out, and so has about 60 at the most.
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

    /// A week has every weekday and the weekend in it.
    private static final Duration BEST_SPAN = Duration.ofDays(7);

    public record Sighting(Instant time, IndexRecord record) {}

    public static Series first(IndexName name, Sighting sighting) {
        return new Series(name, 1, List.of(sighting));
    }

    /// Of two runs at once, the earlier may be the last to save.
    public Series plus(Sighting sighting) {
        List<Sighting> all = new ArrayList<>(sightings);
        all.add(sighting);
        all.sort(Comparator.comparing(Sighting::time));
        return new Series(name, runs + 1, all).thinned();
    }

    public boolean isForgottenBy(Instant now) {
        return sightings.getLast().time.plus(FORGOTTEN_AFTER).isBefore(now);
    }

    /// What the series tells of the index as it is now.
    public Past pastOf(Index index, Instant now) {
        FileIdentity storage = FileIdentity.of(index);
        Activity.Writes writes = index.writes();
        List<Integer> replaced = new ArrayList<>(beforeRebuilds());
        if (sightings.getLast().record.isReplacedBy(storage)) {
            replaced.add(sightings.size() - 1);
        }
        Past.Run recent = null;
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
            if (record.entries() == null) {
                continue;
            }
            Past.Run run = new Past.Run(
                    Duration.between(sightings.get(n).time, now),
                    record.measurements().size() / blockSize(index),
                    record.entries(),
                    record.writes() == null ? null : writes);
            if (recent == null
                    || (recent.ago().compareTo(BEST_SPAN) < 0 && (run.writes() != null || recent.writes() == null))) {
                recent = run;
            }
            if (replaced.contains(n)) {
                beforeRebuilds.addFirst(run);
            } else if (!replaced.isEmpty() && n > replaced.getLast()) {
                sinceRebuild.addFirst(run);
            }
        }
        return new Past(recent, List.copyOf(beforeRebuilds), List.copyOf(sinceRebuild));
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
    private Series thinned() {
        List<Integer> rebuilds = beforeRebuilds();
        long today = day(sightings.getLast());
        List<Sighting> kept = new ArrayList<>();
        for (int n = 0; n < sightings.size(); n++) {
            long day = day(sightings.get(n));
            long period = today - day < DAILY_FOR_DAYS ? 1 : today - day < WEEKLY_FOR_DAYS ? 7 : 28;
            boolean opensPeriod = n == 0 || day(sightings.get(n - 1)) / period != day / period;
            if ((opensPeriod && today - day < MONTHLY_FOR_DAYS)
                    || n >= sightings.size() - LATEST_KEPT
                    || rebuilds.contains(n)
                    || rebuilds.contains(n - 1)) {
                kept.add(sightings.get(n));
            }
        }
        return new Series(name, runs, List.copyOf(kept));
    }

    private static long day(Sighting sighting) {
        return LocalDate.ofInstant(sighting.time, ZoneOffset.UTC).toEpochDay();
    }

    private static boolean isSameTable(@Nullable FileIdentity one, @Nullable FileIdentity other) {
        return one != null && other != null && (one.equals(other) || one.replaces(other));
    }

    private static int blockSize(Index index) {
        return index.evidence() instanceof Evidence.FilePages files
                ? files.geometry().blockSize()
                : requireNonNull(index.onServer()).blockSize();
    }
}
