package dev.pgfrag.advisor.regrowth;

import dev.pgfrag.advisor.forecast.BuildRules;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.age.Miniature;
import dev.pgfrag.inspector.age.SampledRows;
import dev.pgfrag.inspector.age.Stretches;
import dev.pgfrag.inspector.sample.PageSample;
import dev.pgfrag.inspector.sample.Sampling;
import dev.pgfrag.inspector.survey.Reading;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.TableRows;
import dev.pgfrag.storage.page.CorruptPageException;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;

/// Simulates one turnover of one index, left alone and rebuilt.
public final class Simulator {
    /// The share of dead rows at which a table counts as vacuumed often.
    public static final double FREQUENT_VACUUM = 0.05;

    private static final List<Integer> LOWER_FILLFACTORS = List.of(80, 70);
    /// A cure has to beat the plain rebuild by this share of the index's size.
    private static final double CURE_MARGIN = 0.05;
    private static final int MOST_LEAVES = 2048;
    private static final int FEWEST_ENTRIES = 200;
    /// Fewer transactions than this without a write may be the other tables' work of a few minutes.
    private static final long IDLE_TRANSACTIONS = 100_000;

    /// The size of the miniature, and the most pages of the table that are read for it.
    public enum Effort {
        GLANCE(20_000, 512),
        /// Also tries the cures.
        THOROUGH(80_000, 4096);

        private final int entries;
        private final int tablePages;

        Effort(int entries, int tablePages) {
            this.entries = entries;
            this.tablePages = tablePages;
        }
    }

    private final Reading reading;
    private final Index index;
    private final Inspection inspection;
    private final Forecast forecast;
    private final Counters counters;
    private final BuildRules build;
    private final LeafRules rulesNow;
    private final boolean allEqualImage;
    private final long worthwhilePages;

    /// @param worthwhilePages the least mean saving that counts as lasting
    public Simulator(Reading reading, Forecast forecast, WhatIf whatIf, Past past, long worthwhilePages)
            throws IOException {
        this.reading = reading;
        this.forecast = forecast;
        this.worthwhilePages = worthwhilePages;
        index = reading.index();
        inspection = reading.inspection();
        counters = new Counters(index, forecast.entries(), past);
        allEqualImage = reading.entries().isPresent()
                ? reading.tree().meta().allEqualImage()
                : reading.sample()
                        .map(sample -> sample.meta().allEqualImage())
                        .orElse(index.version().deduplicates());
        build = BuildRules.of(index, whatIf, inspection.blockSize(), allEqualImage);
        BuildRules own = BuildRules.of(index, WhatIf.UNCHANGED, inspection.blockSize(), allEqualImage);
        rulesNow = LeafRules.of(index, own, allEqualImage).deduplicatingOnlyIf(allEqualImage);
    }

    /// Empty where nothing can be said.
    public Optional<Simulation> simulate(Effort effort) throws IOException {
        if (forecast.entries() == 0 || counters.showNoWrites()) {
            return Optional.of(unwritten());
        }
        Present present = miniature(effort).map(Present::new).orElse(null);
        if (present != null && present.live().size() >= FEWEST_ENTRIES) {
            return Optional.of(isIdle(present) ? unwritten() : replay(present, effort));
        }
        Sketch sketch = new Sketch(inspection, forecast, build);
        Simulation scattered = replay(new Present(sketch.scattered()), effort);
        if (sketch.splitsEverywhere()) {
            return Optional.of(scattered);
        }
        // Where nothing shows the order of the keys, only a gain that outlasts the worst order is counted.
        return scattered.regrowth().lastingPages() >= worthwhilePages
                ? Optional.of(new Simulation(scattered.regrowth(), null, false, scattered.deaths(), null))
                : Optional.empty();
    }

    private Optional<Miniature> miniature(Effort effort) throws IOException {
        long allLeaves = inspection.stats() == null ? 0 : inspection.stats().leafPages();
        double allEntries = forecast.entries() / (1 - forecast.deadShare());
        int leaves = (int) Math.min(MOST_LEAVES, effort.entries / allEntries * allLeaves + 1);
        if (reading.entries().isPresent()) {
            return Optional.of(
                    Miniature.read(index, reading.relation(), Stretches.of(reading.tree(), leaves), effort.tablePages));
        }
        if (reading.sample().orElse(null) instanceof PageSample sample) {
            // Whoever asks for a small sample wants little read.
            int most = Math.min(sample.pages().size(), Sampling.USUAL_PAGES);
            try {
                return Optional.of(Miniature.read(
                        index,
                        sample.relation(),
                        Stretches.of(sample, Math.min(leaves, most / 2)),
                        Math.min(effort.tablePages, most)));
            } catch (CorruptPageException _) {
                return Optional.empty();
            }
        }
        List<TableRows.DatedRow> rows = SampledRows.dated(index, effort.entries / 2.0 / forecast.entries());
        return rows.isEmpty()
                ? Optional.empty()
                : Optional.of(new Sketch(inspection, forecast, build).fromRows(rows, counters));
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

    private Simulation unwritten() {
        Regrowth flat = new Regrowth(
                forecast.entries(),
                null,
                new Regrowth.Curve(null, Collections.nCopies(Regrowth.STEPS + 1, inspection.pages())),
                new Regrowth.Curve(build.fillfactor(), Collections.nCopies(Regrowth.STEPS + 1, forecast.pages())),
                null,
                false);
        return new Simulation(flat, null, true, 0, null);
    }

    private Simulation replay(Present present, Effort effort) {
        Habits habits = Habits.of(present, index, counters);
        long deleted = inspection.stats() == null ? 0 : inspection.stats().deletedPages();
        boolean oldestGoFirst =
                deleted > 0.01 * inspection.pages() || (!present.knowsLeaves() && counters.mostlyDeletes());
        Future future = new Future(present, habits, rulesNow, oldestGoFirst);
        Leaves built = future.built(rules(build), build);
        double scale = (forecast.pages() - 1.0) / built.count();
        Future.Start fresh = new Future.Start(forecast.pages(), 0, scale);
        int builtLeaves = built.count();
        Regrowth.Curve alone = new Regrowth.Curve(
                null,
                future.pages(
                        future.asItIs(rulesNow),
                        new Future.Start(inspection.pages(), deleted, scale),
                        habits.vacuumEvery()));
        Regrowth.Curve rebuilt =
                new Regrowth.Curve(build.fillfactor(), future.pages(built, fresh, habits.vacuumEvery()));

        double toBeat =
                Math.min(alone.meanPages() - worthwhilePages, rebuilt.meanPages() - CURE_MARGIN * inspection.pages());
        boolean fades =
                alone.meanPages() - rebuilt.meanPages() < (1 - CURE_MARGIN) * inspection.pages() - forecast.pages();
        Regrowth.Curve cured = null;
        Regrowth.Curve vacuumed = null;
        if (effort == Effort.THOROUGH && fades) {
            for (int fillfactor : LOWER_FILLFACTORS) {
                if (fillfactor < build.fillfactor()) {
                    BuildRules lower = new BuildRules(
                            build.version(), build.blockSize(), fillfactor, build.deduplicate(), build.definition());
                    Leaves loose = future.built(rules(lower), lower);
                    Future.Start start = new Future.Start(
                            forecast.pages() + Math.round((loose.count() - builtLeaves) * scale), 0, scale);
                    Regrowth.Curve curve =
                            new Regrowth.Curve(fillfactor, future.pages(loose, start, habits.vacuumEvery()));
                    cured = curve.meanPages() <= (cured == null ? toBeat : cured.meanPages()) ? curve : cured;
                }
            }
            double often = FREQUENT_VACUUM / habits.deaths();
            if (often < habits.vacuumEvery()) {
                Regrowth.Curve curve = new Regrowth.Curve(
                        build.fillfactor(), future.pages(future.built(rules(build), build), fresh, often));
                vacuumed = curve.meanPages() <= toBeat ? curve : null;
            }
        }
        boolean rough = !present.seesDeaths();
        return new Simulation(
                new Regrowth(forecast.entries(), counters.turnoverDays(), alone, rebuilt, cured, rough),
                future.landing(),
                false,
                habits.deaths(),
                vacuumed);
    }

    private LeafRules rules(BuildRules after) {
        return LeafRules.of(index, after, allEqualImage);
    }
}
