package dev.pgfrag.advisor.btree.regrowth;

import dev.pgfrag.advisor.btree.BuildRules;
import dev.pgfrag.advisor.btree.BuiltLayout;
import dev.pgfrag.advisor.regrowth.Horizon;
import dev.pgfrag.advisor.regrowth.Inquiry;
import dev.pgfrag.advisor.regrowth.Landing;
import dev.pgfrag.advisor.regrowth.Span;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/// The entries that an excerpt gets and loses in a few turnovers. Every variant of the index lives through the same.
final class Future {
    /// Under steady writes, an index has settled once a turnover and three runs of VACUUM add no more leaves than this.
    private static final double SETTLED = 1.01;

    /// No replay is longer, whatever the horizon, since most indexes have settled by then.
    private static final double MOST_TURNOVERS = 4;

    private static final double LEAST_REPLAYED = 0.1;

    /// @param pages the file's, now
    /// @param deletedPages those of them that wait for reuse
    /// @param scale the file's pages for each leaf of the excerpt
    record Start(long pages, long deletedPages, double scale) {}

    private final Present present;
    private final Churn churn;

    /// The share of all arrivals that the replay has an entry for.
    private final double replayed;

    private final Span span;

    /// How much of the span is replayed.
    private final double turnovers;

    private final int ownFillfactor;
    private final Landing landing;
    private final List<Entry> arrivals;
    private final Entry[] byRank;

    /// @param oldestGoFirst see [Departures]
    Future(Present present, Churn churn, LeafRules rules, boolean oldestGoFirst, Inquiry inquiry) {
        this.present = present;
        this.churn = churn;
        ownFillfactor = rules.fillfactor();
        SplittableRandom random = new SplittableRandom(present.live().size());
        Arrivals replay = new Arrivals(present, rules, churn, random);
        landing = replay.landing();
        List<Entry> dead = present.all().stream()
                .filter(entry -> entry.dies == 0 && !(churn.keysUnchanged() && Churn.isOldVersion(present, entry)))
                .toList();
        // A stream's survivors recur on the leaves that they took, which allows for those that died young beside them.
        // The entries of a status may all die young, and then have to be replayed.
        Set<Long> commonValues = present.commonValues();
        boolean byStatus = !commonValues.isEmpty();
        List<Entry> diedOld = dead.stream()
                .filter(entry -> byStatus || !replay.isInLooseStream(present.numberBefore(entry)))
                .toList();
        double departures = churn.departures(landing);
        double young =
                Math.min(1 - LEAST_REPLAYED, departures * (dead.size() - diedOld.size()) / Math.max(1, dead.size()));
        replayed = Math.max(LEAST_REPLAYED, (1 - young) * churn.shown(landing));
        // A window settles only when all its entries have been replaced, however many others come and go meanwhile.
        double settling = Math.max(
                Horizon.VACUUM_CYCLES * churn.deaths() * churn.vacuumEvery(), churn.isSteady() ? 2 / replayed : 0);
        span = inquiry.counters().span(inquiry.horizon(), settling, churn.deaths());
        turnovers = Math.min(span.turnovers(), MOST_TURNOVERS / replayed);
        arrivals = replay.generate(
                (int) Math.ceil(turnovers * replayed * present.live().size()));
        new Departures(present, diedOld, commonValues, oldestGoFirst)
                .schedule(arrivals, (departures - young) / (1 - young), random);
        byRank = Stream.concat(present.all().stream(), arrivals.stream())
                .sorted(Comparator.comparingDouble(entry -> entry.place))
                .toArray(Entry[]::new);
        for (int rank = 0; rank < byRank.length; rank++) {
            Entry entry = byRank[rank];
            entry.rank = rank;
            entry.marked |= entry.dies > 0 && random.nextDouble() < churn.marked();
        }
    }

    Landing landing() {
        return landing;
    }

    Span span() {
        return span;
    }

    double turnovers() {
        return turnovers;
    }

    Leaves asItIs(LeafRules rules) {
        return new Leaves(
                rules,
                byRank,
                present.all(),
                present.all().stream().map(present::start).toList(),
                1);
    }

    Leaves built(LeafRules rules, BuildRules build) {
        List<Entry> live = present.live();
        int[] sizes = live.stream().mapToInt(entry -> entry.size).toArray();
        return new Leaves(
                rules,
                byRank,
                live,
                BuiltLayout.of(build, sizes, n -> live.get(n).hasKeyOf(live.get(n - 1))),
                fenceLeaves(rules.fillfactor()));
    }

    /// A stream's loose leaves recur at the fillfactor that made them. If their entries have died, a lower one makes
    /// more of them. If later entries have split them, twice the room lets those fit.
    private double fenceLeaves(int fillfactor) {
        if (churn.departures(landing) >= 0.25) {
            return (double) ownFillfactor / fillfactor;
        }
        return fillfactor < ownFillfactor && 100 - fillfactor > 2 * (100 - ownFillfactor) ? 0 : 1;
    }

    /// The file's pages at each step. A page that one VACUUM deletes is reused after the next, and the file never
    /// shrinks.
    ///
    /// @param vacuumEvery in turnovers
    Sizes sizes(Leaves leaves, Start start, double vacuumEvery) {
        int total = arrivals.size();
        double interval =
                Math.max(vacuumEvery * replayed, 0.02) * present.live().size();
        double nextVacuum = Math.max(
                0, interval - churn.sinceVacuum() * replayed * present.live().size());
        // The last VACUUM is taken to have deleted as many pages as a cycle's departures fill.
        double waiting = Math.min(
                (double) start.deletedPages,
                churn.departures(landing) * vacuumEvery * replayed * leaves.count() * start.scale);
        double free = start.deletedPages - waiting;
        double size = start.pages;
        double[] pages = new double[Sizes.STEPS + 1];
        pages[0] = size;
        int[] most = new int[Sizes.STEPS + 1];
        most[0] = leaves.count();
        int calm = (int) Math.ceil(Math.max(1 / replayed, 3 * vacuumEvery) / turnovers * Sizes.STEPS);
        for (int step = 1, now = 0; step <= Sizes.STEPS; step++) {
            for (; now < (long) step * total / Sizes.STEPS; now++) {
                if (now >= nextVacuum) {
                    nextVacuum += interval;
                    free += waiting;
                    waiting = leaves.vacuum(now) * start.scale;
                }
                double splits = leaves.splits();
                leaves.insert(arrivals.get(now), now);
                free -= (leaves.splits() - splits) * start.scale;
                size += Math.max(0, -free);
                free = Math.max(0, free);
            }
            pages[step] = size;
            most[step] = Math.max(most[step - 1], leaves.count());
            if (churn.isSteady() && step >= calm && most[step] <= SETTLED * most[step - calm]) {
                Arrays.fill(pages, step, pages.length, size);
                break;
            }
        }
        return new Sizes(pages, turnovers);
    }
}
