package dev.pgfrag.advisor.btree.regrowth;

import dev.pgfrag.advisor.btree.BuildRules;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.regrowth.Counters;
import dev.pgfrag.advisor.regrowth.Inquiry;
import dev.pgfrag.advisor.regrowth.Landing;
import dev.pgfrag.advisor.regrowth.Regrowth;
import dev.pgfrag.advisor.regrowth.RegrowthEffort;
import dev.pgfrag.advisor.regrowth.Simulation;
import dev.pgfrag.advisor.regrowth.Span;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.age.RowAges;
import dev.pgfrag.inspector.btree.age.Excerpt;
import dev.pgfrag.inspector.btree.age.Stretches;
import dev.pgfrag.inspector.btree.digest.Entries;
import dev.pgfrag.inspector.btree.digest.EntryTotals;
import dev.pgfrag.inspector.btree.reader.BTreeReader;
import dev.pgfrag.inspector.btree.sample.PageSample;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.inspector.sample.Sampling;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.TableRows;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Simulates the future of one index, left alone and rebuilt.
public final class Simulator {
    private static final List<Integer> LOWER_FILLFACTORS = List.of(80, 70);
    /// A cure has to beat the plain rebuild by this share of the index's size.
    private static final double CURE_MARGIN = 0.05;
    /// More deleted pages than this share show that whole ranges of entries leave.
    private static final double QUEUE_SIGN = 0.01;

    /// A sample of the table's rows shows only the order of their arrival, for which so many are enough.
    private static final int DATED_ROWS = 10_000;

    private static final int FEWEST_ENTRIES = 200;
    /// Fewer transactions than this without a write may be the other tables' work of a few minutes.
    private static final long IDLE_TRANSACTIONS = 100_000;

    private final Reading reading;
    private final Index index;
    private final Inspection inspection;
    private final Forecast forecast;
    private final Counters counters;
    private final BuildRules build;
    private final Capacity capacity;
    private final LeafRules rulesNow;
    private final boolean allEqualImage;
    private final Inquiry inquiry;

    public Simulator(Reading reading, Forecast forecast, WhatIf whatIf, Inquiry inquiry) throws IOException {
        this.reading = reading;
        this.forecast = forecast;
        this.inquiry = inquiry;
        index = reading.index();
        inspection = reading.inspection();
        counters = inquiry.counters();
        allEqualImage =
                BTreeReader.allEqualImage(reading).orElse(index.version().deduplicates());
        build = BuildRules.of(index, whatIf, inspection.blockSize(), allEqualImage);
        capacity = Capacity.of(inspection.pages(), forecast, build);
        BuildRules own = BuildRules.of(index, WhatIf.UNCHANGED, inspection.blockSize(), allEqualImage);
        rulesNow = LeafRules.of(index, own, allEqualImage).deduplicatingOnlyIf(allEqualImage);
    }

    /// Empty where nothing can be said.
    public Optional<Simulation> simulate() throws IOException {
        if (counters.showNoWrites()) {
            return Optional.of(unwritten());
        }
        Optional<Simulation> passing = workingSize(0);
        if (passing.isPresent() || forecast.entries() == 0) {
            return passing.or(() -> Optional.of(unwritten()));
        }
        boolean replaced = counters.sinceReset().filter(capacity::wasReplaced).isPresent();
        Present present = excerpt(inquiry.effort())
                .map(excerpt -> new Present(excerpt, replaced))
                .orElse(null);
        if (present != null && present.live().size() >= FEWEST_ENTRIES) {
            return isIdle(present) && !counters.showWrites()
                    ? Optional.of(unwritten())
                    : workingSize(present.batch() * forecast.entries()).or(() -> Optional.of(replay(present)));
        }
        AssumedLeaves assumed = new AssumedLeaves(inspection, forecast, build);
        Simulation scattered = replay(new Present(assumed.scattered(), false));
        if (assumed.splitsEverywhere()) {
            return Optional.of(scattered);
        }
        // Where nothing shows the order of the keys, only a gain that outlasts the worst order is counted.
        Regrowth worst = scattered.regrowth().asWorstCase();
        return Math.min(worst.lastingPages(), worst.finalPages()) >= inquiry.worthwhilePages()
                ? Optional.of(new Simulation(worst, null, false, scattered.deaths(), 0, null))
                : Optional.empty();
    }

    private Optional<Excerpt> excerpt(RegrowthEffort effort) throws IOException {
        Entries entries = BTreeReader.entries(reading).orElse(null);
        if (entries != null) {
            EntryTotals totals = entries.totals();
            int[] blocks = Stretches.of(entries.tree(), totals.entries() + totals.dead(), effort.entries());
            return Optional.of(Excerpt.read(index, reading.relation(), blocks, effort.tablePages()));
        }
        PageSample sample = BTreeReader.sample(reading).orElse(null);
        if (sample != null) {
            long allLeaves = inspection.stats() == null ? 0 : inspection.stats().leafPages();
            int leaves =
                    Stretches.leavesFor(effort.entries(), allLeaves, forecast.entries() / (1 - forecast.deadShare()));
            // Whoever asks for a small sample wants little read.
            int most = Math.min(sample.pages().size(), Sampling.USUAL_PAGES);
            try {
                return Optional.of(Excerpt.read(
                        index,
                        sample.relation(),
                        Stretches.of(sample, Math.min(leaves, most / 2)),
                        Math.min(effort.tablePages(), most)));
            } catch (CorruptPageException _) {
                return Optional.empty();
            }
        }
        List<TableRows.DatedRow> rows = RowAges.dated(index, (double) DATED_ROWS / forecast.entries());
        return rows.isEmpty()
                ? Optional.empty()
                : Optional.of(new AssumedLeaves(inspection, forecast, build).fromRows(rows, counters));
    }

    /// Whether its newest entry is older than a whole turnover took.
    private static boolean isIdle(Present present) {
        LongSummaryStatistics ages = present.windowEntries()
                .mapToLong(entry -> present.row(entry).age())
                .summaryStatistics();
        long newest = present.all().stream()
                .mapToLong(entry -> present.row(entry).age())
                .min()
                .orElseThrow();
        double turnover =
                (double) (ages.getMax() - ages.getMin()) * present.live().size() / ages.getCount();
        return present.isDated() && newest > Math.max(IDLE_TRANSACTIONS, turnover);
    }

    private Optional<Simulation> workingSize(double batch) {
        return WorkingSize.of(counters, forecast, capacity, batch)
                .map(size -> size.simulate(inquiry, forecast.pages(), build.fillfactor()));
    }

    private Simulation unwritten() {
        return Simulation.idle(
                counters.span(inquiry.horizon()), inspection.pages(), build.fillfactor(), forecast.pages());
    }

    private Simulation replay(Present present) {
        Churn churn = Churn.of(present, counters, capacity);
        boolean oldestGoFirst = inspection.stats() != null
                ? countedDeletedPages() > QUEUE_SIGN * inspection.pages()
                : counters.oftenDeletes();
        Future future = new Future(present, churn, rulesNow, oldestGoFirst, inquiry);
        Span span = future.span();
        Variants variants = new Variants(future, forecast, build, after -> LeafRules.of(index, after, allEqualImage));
        long deleted =
                inspection.stats() == null && oldestGoFirst && future.landing().inStreams() >= 0.5
                        ? deletedPagesOfAQueue(churn, future.landing())
                        : countedDeletedPages();
        Sizes left = variants.leftAlone(rulesNow, inspection.pages(), deleted, churn.vacuumEvery());
        Sizes plain = variants.rebuilt(build, churn.vacuumEvery());
        boolean waves = churn.keepsMostNewRows() && future.landing().inStreams() < 0.5;
        UnaryOperator<Sizes> settled = sizes -> waves ? sizes.afterFirstWave(left) : sizes;
        DoubleUnaryOperator carried = left.carriedOn(plain, !churn.isSteady());
        BiFunction<BuildRules, Sizes, Regrowth.Curve> curve = (rules, sizes) -> Regrowth.Curve.over(
                span, rules.fillfactor(), settled.apply(sizes).beside(left, carried));
        Regrowth.Curve alone = Regrowth.Curve.over(span, null, carried);
        Regrowth.Curve rebuilt = curve.apply(build, plain);

        double margin = CURE_MARGIN * inspection.pages();
        boolean fades = alone.meanPages() - rebuilt.meanPages() < inspection.pages() - forecast.pages() - margin;
        Regrowth.Curve cured = null;
        Regrowth.Curve vacuumed = null;
        // Growth soon takes up whatever room a cure has made.
        boolean grows = churn.keepsMostNewRows() || Simulation.doubles(churn.deaths(), future.turnovers());
        if (inquiry.effort() == RegrowthEffort.THOROUGH && fades && !grows) {
            double toBeat = Math.min(alone.meanPages() - inquiry.worthwhilePages(), rebuilt.meanPages() - margin);
            cured = smallest(
                    lowerFillfactors(future.landing())
                            .map(lower -> curve.apply(lower, variants.rebuilt(lower, churn.vacuumEvery()))),
                    toBeat);
            double often = Simulation.FREQUENT_VACUUM / churn.deaths();
            vacuumed = often < churn.vacuumEvery()
                    ? smallest(Stream.of(curve.apply(build, variants.rebuilt(build, often))), toBeat)
                    : null;
        }
        DoubleUnaryOperator after = settled.apply(plain).beside(left, carried);
        Span back = Regrowth.backWithin(span, time -> carried.applyAsDouble(time) - after.applyAsDouble(time));
        Regrowth regrowth = new Regrowth(span, alone, rebuilt, cured, back, !present.seesDeaths(), false);
        return new Simulation(regrowth, future.landing(), false, churn.deaths(), 0, vacuumed);
    }

    private long countedDeletedPages() {
        return inspection.stats() == null ? 0 : inspection.stats().deletedPages();
    }

    /// Where nobody has counted them. A queue carries those of two VACUUM cycles.
    private long deletedPagesOfAQueue(Churn churn, Landing landing) {
        double carried = 2 * churn.departures(landing) * churn.vacuumEvery();
        return Math.clamp(
                Math.round(inspection.pages() * carried / (1 + carried)),
                0,
                Math.max(0, inspection.pages() - forecast.pages()));
    }

    /// A stream has no use for room among the old entries.
    private Stream<BuildRules> lowerFillfactors(Landing landing) {
        return LOWER_FILLFACTORS.stream()
                .filter(fillfactor -> fillfactor < build.fillfactor() && landing.inStreams() < 0.75)
                .map(fillfactor -> new BuildRules(
                        build.version(), build.blockSize(), fillfactor, build.deduplicate(), build.definition()));
    }

    private static Regrowth.@Nullable Curve smallest(Stream<Regrowth.Curve> curves, double mostPages) {
        return curves.filter(curve -> curve.meanPages() <= mostPages)
                .min(Comparator.comparingDouble(Regrowth.Curve::meanPages))
                .orElse(null);
    }
}
