package dev.pgfrag.advisor.btree.regrowth;

import dev.pgfrag.advisor.regrowth.Counters;
import dev.pgfrag.advisor.regrowth.Landing;
import dev.pgfrag.advisor.regrowth.Tally;
import dev.pgfrag.inspector.age.RowAge;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.source.Index;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/// An index's births and deaths, and how often VACUUM removes the dead.
///
/// The pages show only the entries that are still there. The counters also hold those that came and went, but for the
/// whole table, and perhaps with a purge among them. So the latest period that tells anything comes first, and the
/// whole life of the counters sets a floor once the index has been refilled in it.
///
/// @param deaths for each entry that arrives; at most 1
/// @param shortLived the most that the share of arrivals can be that die too soon for the live entries to show them
/// @param versions the share of arrivals that land beside an old version of their row
/// @param hiddenInserts the share of the window's updated entries that stand for a new row, whose first entry has died
/// @param vacuumEvery in turnovers
/// @param sinceVacuum in turnovers
/// @param marked the share of dead entries that scans mark
record Churn(
        double deaths,
        double shortLived,
        double versions,
        double hiddenInserts,
        double vacuumEvery,
        double sinceVacuum,
        double marked) {
    /// The default of `autovacuum_vacuum_scale_factor`, and of its twin for inserts.
    private static final double USUAL_SCALE_FACTOR = 0.2;

    private static final double NEARLY_ALL = 0.9;
    private static final double STEADY = 0.95;

    /// Where most rows are soon updated, inserts further back are the rare ones that never are, and tell no rate.
    private static final long FEW_INSERTS = 10;

    static Churn of(Present present, Counters counters, Capacity capacity) {
        boolean partial = counters.index().is(Trait.PARTIAL);
        Optional<Tally> recent = counters.sinceEarlierRun().filter(_ -> !partial);
        Trace trace = Trace.of(present);
        double updated = share(present.windowEntries(), present::isUpdate);
        boolean keysUnchanged = updated > 0 && areKeysUnchanged(present, counters, trace);
        Optional<Tally> counted = recent.or(counters::sinceVacuum)
                .or(() -> counters.sinceReset()
                        .filter(tally -> !present.seesDeaths() && capacity.wasReused(tally))
                        .map(tally -> counters.oftenDeletes() ? tally.afterLoad() : tally));
        double updates = counted.filter(_ -> !partial)
                .map(Tally::updateShare)
                .orElseGet(() -> 1 - latestInserts(present, updated > NEARLY_ALL ? FEW_INSERTS : Long.MAX_VALUE));
        // Only where updates prevail can they hide much. Elsewhere the two shares differ by the periods that they
        // cover.
        double hidden = keysUnchanged && updated > NEARLY_ALL ? Math.max(0, updated - updates) : 0;
        double versions = keysUnchanged ? updated - hidden : 0;
        double latest = recent.map(Tally::deathsPerBirth)
                .orElseGet(() -> hidden == 0
                        ? deaths(present, counters, counted, trace, updated)
                        : hiddenDeaths(present, counters, trace, versions));
        double lifelong = counters.sinceReset()
                .filter(tally -> !partial && capacity.wasRefilled(tally))
                .map(Tally::deathsPerBirth)
                .orElse(0.0);
        double deaths = Math.clamp(Math.max(latest, lifelong), updated - hidden, 1);
        double since = Math.min(trace.arrived, deaths == 0 ? trace.arrived : trace.dead / deaths)
                / present.live().size();
        return new Churn(
                deaths,
                deaths >= STEADY && counters.past().hasGrown(capacity.pages(), capacity.live()) ? 1 : updates,
                versions,
                hidden == 0 ? 0 : hidden / updated,
                Math.max(Math.max(since, present.batch()), vacuumEvery(counters, deaths, updated - hidden)),
                since,
                share(present.all().stream().filter(entry -> entry.dies == 0), entry -> entry.marked));
    }

    boolean keysUnchanged() {
        return versions > 0;
    }

    /// The deaths that no new version accounts for.
    ///
    /// @param landing tells how many arrivals are replayed as versions, which those in a stream are not
    double departures(Landing landing) {
        return versions == 1 ? 0 : (1 - landing.versions()) * (deaths - versions) / (1 - versions);
    }

    /// The share of arrivals that the window shows. In a stream, a row's versions show as one entry.
    double shown(Landing landing) {
        return versions == 1 || landing.versions() >= versions ? 1 : (1 - versions) / (1 - landing.versions());
    }

    boolean keepsMostNewRows() {
        return !isSteady() && deaths - versions < (1 - versions) / 2;
    }

    /// Whether about as many entries die as arrive.
    boolean isSteady() {
        return deaths >= STEADY;
    }

    /// The dead entries show it. Without enough of them only a primary or serial key is taken to stay, since a key that
    /// changes leaves less of a gain.
    private static boolean areKeysUnchanged(Present present, Counters counters, Trace trace) {
        double expected = Math.min(trace.dead, trace.updated);
        Index index = counters.index();
        return trace.oldVersions > expected / 2
                || index.is(Trait.PRIMARY_KEY)
                || (expected < Departures.FEWEST_EXAMPLES && index.options().unique() && isSerial(present));
    }

    /// Whether the rows that were never updated came in the order of their keys.
    private static boolean isSerial(Present present) {
        List<Entry> inserted = present.live().stream()
                .filter(entry -> !present.row(entry).updated())
                .toList();
        long inOrder = IntStream.range(1, inserted.size())
                .filter(n -> present.compareAges(inserted.get(n - 1), inserted.get(n)) < 0)
                .count();
        return inOrder > NEARLY_ALL * inserted.size();
    }

    /// The share of inserts among the entries since the last so many, which no update has replaced yet.
    private static double latestInserts(Present present, long count) {
        List<Entry> newestFirst = present.windowEntries().toList().reversed();
        IntSummaryStatistics places = IntStream.range(0, newestFirst.size())
                .filter(place -> !present.isUpdate(newestFirst.get(place)))
                .limit(count)
                .summaryStatistics();
        return places.getCount() == 0 ? 0 : places.getCount() / (places.getMax() + 1.0);
    }

    /// What has happened since the last VACUUM, in entries. A load or a backfill is left out.
    private record Trace(double arrived, double updated, double dead, double oldVersions) {
        /// Entries that are newer than any on an all-visible page came after that VACUUM. Any write to a page clears
        /// the flag, so the count is cut to what autovacuum would let pass.
        static Trace of(Present present) {
            if (!present.seesDeaths()) {
                return new Trace(0, 0, 0, 0);
            }
            long vacuumed = present.live().stream()
                    .map(present::row)
                    .filter(RowAge::vacuumed)
                    .mapToLong(RowAge::age)
                    .min()
                    .orElse(RowAge.UNKNOWN);
            List<Entry> newer = present.live().stream()
                    .filter(entry -> present.row(entry).age() < vacuumed)
                    .toList();
            double dead = Math.max(
                    0,
                    present.all().size()
                            - present.live().size()
                            - newer.stream().filter(present::isBackfilled).count());
            double arrived =
                    newer.stream().filter(entry -> !present.isBulk(entry)).count();
            return new Trace(
                    Math.min(
                            arrived,
                            Math.max(dead, USUAL_SCALE_FACTOR * present.live().size())),
                    newer.stream().filter(entry -> present.row(entry).updated()).count(),
                    dead,
                    present.all().stream()
                            .filter(entry -> isOldVersion(present, entry))
                            .count());
        }
    }

    private static double deaths(
            Present present, Counters counters, Optional<Tally> counted, Trace trace, double updates) {
        double counts = counted.map(Tally::deathsPerBirth).orElse(0.0);
        if (!present.seesDeaths()) {
            return counts;
        }
        if (trace.arrived >= Tally.LEAST_TELLING * present.live().size()) {
            // What looks like a purge may be entries that died young, whose births only the counters have.
            double seen = trace.dead / trace.arrived;
            // Each of the two can only fall short.
            return Math.max(seen > Tally.PURGE ? counts : seen, latestDeaths(present));
        }
        return updates + (counters.neverDeletes() ? 0 : (1 - updates) * inReusedSpace(present));
    }

    /// Where the entries that are left stand for several births each. Nor do they show any reuse of the table's space.
    private static double hiddenDeaths(Present present, Counters counters, Trace trace, double versions) {
        if (counters.neverDeletes()) {
            return versions;
        }
        return trace.arrived < Tally.LEAST_TELLING * present.live().size()
                ? 1
                : versions + (1 - versions) * (trace.dead - trace.oldVersions) / trace.arrived;
    }

    /// The dead rows that have not been pruned yet, against the entries that have arrived since they died. Pruning has
    /// had least time for the later half of them.
    private static double latestDeaths(Present present) {
        long[] died = present.all().stream()
                .mapToLong(entry -> present.row(entry).deathAge())
                .filter(age -> age != RowAge.UNKNOWN)
                .sorted()
                .toArray();
        return died.length == 0
                ? 0
                : Math.max(
                        deathsSince(died[died.length / 2], died, present),
                        deathsSince(died[died.length - 1], died, present));
    }

    private static double deathsSince(long age, long[] died, Present present) {
        long arrived = present.live().stream()
                .filter(entry -> present.row(entry).age() <= age && !present.isBulk(entry))
                .count();
        double deaths =
                (double) LongStream.of(died).filter(other -> other <= age).count();
        return arrived < Tally.LEAST_TELLING * present.live().size() || deaths > Tally.PURGE * arrived
                ? 0
                : deaths / arrived;
    }

    /// Whether an entry is dead, and has its key in common with one updated entry beside it and with little else.
    static boolean isOldVersion(Present present, Entry entry) {
        if (entry.dies != 0) {
            return false;
        }
        int place = (int) entry.place;
        List<Entry> twins =
                present
                        .all()
                        .subList(Math.max(0, place - 3), Math.min(present.all().size(), place + 4))
                        .stream()
                        .filter(other -> other.dies != 0 && other.hasKeyOf(entry))
                        .toList();
        return twins.size() == 1 && present.row(twins.getFirst()).updated();
    }

    /// The share of the window's inserts that went where rows had been deleted, and not to the table's end.
    private static double inReusedSpace(Present present) {
        int end = IntStream.range(0, present.live().size())
                .filter(number -> !present.isNew(number))
                .mapToObj(present.live()::get)
                .filter(entry -> !present.row(entry).updated())
                .mapToInt(entry -> entry.block)
                .max()
                .orElse(0);
        return share(
                present.windowEntries().filter(entry -> !present.row(entry).updated()), entry -> entry.block < end);
    }

    private static double vacuumEvery(Counters counters, double deaths, double updates) {
        Double trigger = counters.autovacuumShare();
        // So many deaths between two runs would have made a [WorkingSize], unless the table was larger then.
        Predicate<Tally> current = tally -> tally.passing() < WorkingSize.LEAST_PASSING * counters.rows();
        return counters.sinceEarlierRun()
                .filter(tally -> tally.vacuums() >= 2)
                .or(() -> counters.sinceReset().filter(tally -> trigger == null && tally.vacuums() >= 3))
                .filter(current)
                .map(tally -> tally.births() / tally.vacuums() / counters.rows())
                .orElse(Math.min(
                        Objects.requireNonNullElse(trigger, USUAL_SCALE_FACTOR) / deaths,
                        USUAL_SCALE_FACTOR / (1 - updates)));
    }

    private static double share(Stream<Entry> entries, Predicate<Entry> test) {
        return entries.mapToInt(entry -> test.test(entry) ? 1 : 0).average().orElse(0);
    }
}
