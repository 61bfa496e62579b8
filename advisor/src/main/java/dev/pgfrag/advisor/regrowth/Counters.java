package dev.pgfrag.advisor.regrowth;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.Activity;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// What a server's counters and earlier runs tell of the writes to an index. Each answer is null where they do not.
///
/// @param entries the index's live ones
public record Counters(Index index, long entries, Past past) {
    /// A shorter silence may be a night or a weekend.
    private static final Duration IDLE = Duration.ofDays(5);

    /// The inserts include the table's first load, so a window that has just begun to roll shows few deletes.
    private static final double OFTEN = 0.1;

    /// A rate is best taken over a day with its night, which runs at about the same hour may just miss.
    private static final List<Duration> RATE_SPANS = List.of(Duration.ofHours(20), Duration.ofHours(1));

    /// For an index of whose writes nothing else is known.
    public Span span(Horizon horizon) {
        return span(horizon, 0, 1);
    }

    /// See [Horizon#span].
    public Span span(Horizon horizon, double settling, double deaths) {
        Double perDay = addedPerDay();
        return horizon.span(entries, perDay == null ? null : Double.valueOf(rows() / perDay), settling, deaths);
    }

    /// Whether the table has had no write for days.
    public boolean showNoWrites() {
        Activity.Writes all = index.writes();
        Duration counted = counted();
        return past.proven().silent().compareTo(IDLE) >= 0
                || (all != null && isNone(all) && counted != null && counted.compareTo(IDLE) >= 0);
    }

    /// Whether the table has had many writes since an earlier run. A nightly job leaves only old entries by day.
    public boolean showWrites() {
        return sinceEarlierRun().isPresent() && !index.is(Trait.PARTIAL);
    }

    public boolean neverDeletes() {
        Activity.Writes all = index.writes();
        return all != null && all.added() > 0 && all.deleted() == 0 && !index.is(Trait.PARTIAL);
    }

    /// The share of the rows that HOT updates may have given a new `xmin`.
    public double hotShare() {
        Activity.Writes all = index.writes();
        return all == null ? 0 : (double) all.hotUpdated() / Math.max(1, all.added());
    }

    public long entriesUpdated() {
        Activity.Writes all = index.writes();
        return all == null ? 0 : all.updated() - all.hotUpdated();
    }

    /// Whether rows leave the table as a rule, and not just now and then.
    public boolean oftenDeletes() {
        Activity.Writes all = index.writes();
        return all != null && all.deleted() > OFTEN * all.inserted();
    }

    /// The writes since an earlier run, unless they are few or a purge. The same holds for the next two.
    public Optional<Tally> sinceEarlierRun() {
        return telling(Optional.ofNullable(recent()).map(Tally::of));
    }

    /// The writes since the counters began, which may well include the table's first load.
    public Optional<Tally> sinceReset() {
        return telling(Optional.ofNullable(index.writes()).map(Tally::of));
    }

    /// Updates are taken to have their usual share in the dead rows.
    public Optional<Tally> sinceVacuum() {
        Activity.Rows rows = index.countedRows();
        Activity.Vacuuming vacuuming = index.vacuuming();
        Activity.Writes all = index.writes();
        Long inserted = vacuuming == null ? null : vacuuming.insertedSince();
        if (rows == null || all == null || inserted == null || all.vacuums() == 0) {
            return Optional.empty();
        }
        double updated = (double) rows.dead() * entriesUpdated() / Math.max(1, all.removed());
        return telling(Optional.of(new Tally(inserted + updated, inserted, (double) rows.dead(), 0)));
    }

    private Optional<Tally> telling(Optional<Tally> tally) {
        return tally.filter(one -> one.isTelling(rows()));
    }

    /// The dead rows at which autovacuum starts, as a share of the live ones. Null where it does not run.
    public @Nullable Double autovacuumShare() {
        Activity.Vacuuming vacuuming = index.vacuuming();
        return vacuuming == null || !vacuuming.automatic() ? null : Math.max(1, vacuuming.trigger(rows())) / rows();
    }

    /// The row versions that the table gets in a day: since an earlier run, or else since the counters began.
    public @Nullable Double addedPerDay() {
        Activity.Usage usage = index.usage();
        for (Duration least : RATE_SPANS) {
            double recent = recentRate(least);
            double rate = recent > 0 || usage == null
                    ? recent
                    : countedRate(usage.counting().now(), least);
            if (rate > 0) {
                return rate;
            }
        }
        return null;
    }

    private double recentRate(Duration least) {
        Past.Run earlier = past.clockDoubted() ? null : past.recent();
        if (earlier == null) {
            return 0;
        }
        Activity.Writes recent = recent();
        // Without counters only growth shows, and entries that came and went make the true rate higher.
        long grown = index.writes() == null ? entries - earlier.entries() : 0;
        return rate(recent == null ? grown : recent.added(), earlier.ago(), least);
    }

    /// A table may be much younger than the counters, which then shows in the inserts since its last VACUUM.
    double countedRate(Instant now, Duration least) {
        Activity.Usage usage = index.usage();
        Activity.Writes all = index.writes();
        if (usage == null || all == null) {
            return 0;
        }
        Duration counted = Duration.between(usage.counting().cleared(), now);
        double rate = rate(all.added(), counted, least);
        Activity.Rows rows = requireNonNull(index.countedRows());
        Long inserted = requireNonNull(index.vacuuming()).insertedSince();
        if (rows.lastVacuum() == null || inserted == null) {
            return rate;
        }
        Duration sinceVacuum = Duration.between(rows.lastVacuum(), now);
        // Writes that ended in the first half of the counters' time were a load or a purge, and have no rate.
        boolean ended = inserted == 0 && rows.dead() == 0 && 2 * Span.days(sinceVacuum) > Span.days(counted);
        return ended ? 0 : Math.max(rate, rate(inserted, sinceVacuum, least));
    }

    /// For a day; 0 where the time is too short to tell.
    private static double rate(long count, Duration time, Duration least) {
        return time.compareTo(least) < 0 ? 0 : count / Span.days(time);
    }

    private static boolean isNone(Activity.Writes writes) {
        return writes.added() == 0 && writes.removed() == 0;
    }

    /// The table's live ones, and at least 1.
    public long rows() {
        Activity.Rows rows = index.countedRows();
        return Math.max(1, Math.max(entries, rows == null || !index.is(Trait.PARTIAL) ? 0 : rows.live()));
    }

    /// The counters have run for at least this long.
    private @Nullable Duration counted() {
        Activity.Usage usage = index.usage();
        if (usage == null) {
            return null;
        }
        Instant since = usage.since();
        return Duration.between(
                since != null && since.isAfter(usage.started()) ? since : usage.started(), Instant.now());
    }

    /// The writes since the earlier run.
    private Activity.@Nullable Writes recent() {
        Past.Run run = past.recent();
        Activity.Writes now = index.writes();
        return now == null || run == null || run.writes() == null ? null : now.since(run.writes());
    }
}
