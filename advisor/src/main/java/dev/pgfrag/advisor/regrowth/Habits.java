package dev.pgfrag.advisor.regrowth;

import dev.pgfrag.inspector.age.RowAge;
import dev.pgfrag.storage.index.Index;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// How fast an index's entries die and how often VACUUM removes them, each from the best evidence at hand: the counters
/// of an earlier run, then the dead entries since the last VACUUM, then the reuse of the table's space.
///
/// @param deaths for each entry that arrives; at most 1
/// @param updates the share of arrivals that an UPDATE makes
/// @param keysUnchanged whether those are new versions beside their old ones
/// @param vacuumEvery in turnovers
/// @param sinceVacuum in turnovers
/// @param marked the share of dead entries that scans mark
record Habits(
        double deaths, double updates, boolean keysUnchanged, double vacuumEvery, double sinceVacuum, double marked) {
    /// The default of `autovacuum_vacuum_scale_factor`, and of its twin for inserts.
    private static final double USUAL_SCALE_FACTOR = 0.2;
    /// More deaths than this for each arrival are a purge, which cannot go on.
    private static final double PURGE = 2.5;
    /// Fewer arrivals than this share of the entries tell no rate.
    private static final double LEAST_TELLING = 0.01;

    private static final int FEWEST_VACUUMS = 3;

    static Habits of(Present present, Index index, Counters counters) {
        double live = present.live().size();
        double dead = present.all().size() - live;
        double updates = share(present.windowEntries(), present::isUpdate);
        List<Entry> unvacuumed = unvacuumed(present);
        double updated = unvacuumed.stream()
                .filter(entry -> present.row(entry).updated())
                .count();
        // Any write to a page makes it look unvacuumed.
        double arrived = Math.min(
                unvacuumed.stream().filter(entry -> !present.isBulk(entry)).count(),
                Math.max(dead, USUAL_SCALE_FACTOR * live));
        boolean seesDeaths = present.isDated() && present.knowsLeaves();
        double deaths;
        if (counters.recentDeaths() instanceof Double recent && recent <= PURGE) {
            deaths = Math.max(updates, recent);
        } else if (!seesDeaths) {
            deaths = counters.countedDeaths() instanceof Double counted && counted <= PURGE ? counted : 0;
        } else if (arrived >= LEAST_TELLING * live) {
            double seen =
                    (dead - unvacuumed.stream().filter(present::isBackfilled).count()) / arrived;
            deaths = seen > PURGE ? updates : Math.max(updates, seen);
        } else {
            deaths = updates + (counters.neverDeletes() ? 0 : (1 - updates) * inReusedSpace(present));
        }
        deaths = Math.min(1, deaths);
        double twins = present.all().stream()
                .filter(entry -> isOldVersion(present, entry))
                .count();
        double since = seesDeaths ? arrived / live : 0;
        return new Habits(
                deaths,
                updates,
                index.options().unique() || twins > updated / 2,
                Math.max(since, vacuumEvery(counters, deaths, updates)),
                since,
                dead == 0
                        ? 0
                        : present.all().stream().filter(entry -> entry.marked).count() / dead);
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

    /// The deaths that no new version accounts for.
    double departures() {
        return keysUnchanged ? deaths - updates : deaths;
    }

    /// The live entries that are newer than any on an all-visible page.
    private static List<Entry> unvacuumed(Present present) {
        long vacuumed = present.live().stream()
                .map(present::row)
                .filter(RowAge::vacuumed)
                .mapToLong(RowAge::age)
                .min()
                .orElse(RowAge.UNKNOWN);
        return present.live().stream()
                .filter(entry -> present.row(entry).age() < vacuumed)
                .toList();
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
        Double seen = counters.recentVacuumEvery();
        Double trigger = counters.autovacuumShare();
        if (seen == null && trigger == null) {
            seen = counters.lifetimeVacuumEvery(FEWEST_VACUUMS);
        }
        return seen != null
                ? seen
                : Math.min(
                        Objects.requireNonNullElse(trigger, USUAL_SCALE_FACTOR) / deaths,
                        USUAL_SCALE_FACTOR / (1 - updates));
    }

    private static double share(Stream<Entry> entries, Predicate<Entry> test) {
        return entries.mapToInt(entry -> test.test(entry) ? 1 : 0).average().orElse(0);
    }
}
