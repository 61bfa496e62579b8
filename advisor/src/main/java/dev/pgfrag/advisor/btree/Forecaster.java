package dev.pgfrag.advisor.btree;

import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.advisor.forecast.DeadCounts;
import dev.pgfrag.advisor.forecast.Evidence;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.UnseenRows;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.btree.digest.Entries;
import dev.pgfrag.inspector.btree.digest.EntryTotals;
import dev.pgfrag.inspector.btree.reader.BTreeReader;
import dev.pgfrag.inspector.btree.sample.PageSample;
import dev.pgfrag.inspector.outline.Outline;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.RowSample;
import dev.pgfrag.storage.stats.PlannerStatistics;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Takes a B-tree through the order of the [Evidence]. Each kind has a class that makes a forecast of it alone:
/// [FromEntries] and [FromPageSample], [FromRowSample], [FromFigures] and [FromStatistics]. [RowDemand] says how many
/// rows to ask for, and an index that is too small to meet the threshold needs none.
public record Forecaster(Evidence evidence) {
    /// A sample that misses a smaller share of the entries has not shown that any is dead.
    private static final double SAMPLE_NOISE = 0.01;

    /// Fewer pages than this, which is all that a budget may allow, prove no gain that their range does not.
    private static final int FEWEST_PAGES = 32;

    /// What an index's pages say.
    ///
    /// @param killed the entries that `alone` has left out because a scan had marked them dead
    /// @param counted the same forecast, held against the server's counters
    /// @param wantsRows whether the table's rows are likely to narrow it
    private record OfPages(Forecast alone, long killed, Forecast counted, boolean wantsRows) {}

    /// For a valid index without damage. Empty where there is nothing to go by.
    ///
    /// @param rebuilt takes down the rebuilt index, if all entries were read
    public Optional<Forecast> forecast(Outline.@Nullable Builder rebuilt) throws IOException {
        OfPages pages = ofPages(rebuilt);
        if (pages == null) {
            return withoutPages();
        }
        Optional<Forecast> ofRows = pages.wantsRows ? ofRows(false) : Optional.empty();
        return Optional.of(ofRows.map(rows -> join(pages, rows)).orElse(pages.counted));
    }

    /// Has a sample of pages grow until its forecast is narrow and on one side of the threshold, as far as it may.
    public void refine() throws IOException {
        PageSample sample = BTreeReader.sample(evidence.reading()).orElse(null);
        if (sample != null) {
            Inspection now = sample.inspection();
            new FromPageSample(evidence.index(), sample, evidence.whatIf())
                    .refine(forecast -> evidence.threshold().liesWithin(forecast, now));
        }
    }

    /// Statistics may be stale, so they stand only where rows cannot be had or the index's size settles the verdict.
    /// Even such an index gets a sample rather than no forecast.
    private Optional<Forecast> withoutPages() throws IOException {
        Inspection now = evidence.now();
        Optional<Forecast> ofRows = ofRows(false);
        if (ofRows.isEmpty()) {
            Optional<Forecast> ofCatalog = ofCatalog(now);
            if (ofCatalog.isPresent() || evidence.reading().rows().missed() != null) {
                return ofCatalog;
            }
            ofRows = ofRows(true);
        }
        return ofRows.map(rows -> FromFigures.besideRows(evidence.index(), now, rows));
    }

    /// The entries are right to the page if none is dead, and scaled down they still beat rows that are unsure. So
    /// where the two agree, the rows only narrow the range. Otherwise the rows win.
    private static Forecast join(OfPages pages, Forecast ofRows) {
        Forecast ofEntries = pages.alone.deadEntries() == null && pages.killed > 0
                ? pages.alone.withDeadEntries(pages.killed)
                : pages.alone;
        long all = ofEntries.entries() + Objects.requireNonNullElse(ofEntries.deadEntries(), 0L);
        double deadShare = Math.max(0, 1 - (double) ofRows.entries() / Math.max(1, ofEntries.entries()));
        Forecast scaled = deadShare < SAMPLE_NOISE
                ? ofEntries
                : ofEntries.without(deadShare).reaching(ofRows.pagesLow(), ofEntries.pagesHigh());
        boolean agree = scaled.pages() >= ofRows.pagesLow() && scaled.pages() <= ofRows.pagesHigh();
        return agree && (deadShare < SAMPLE_NOISE || ofRows.isWide())
                ? scaled.within(ofRows.pagesLow(), ofRows.pagesHigh())
                : ofRows.withDeadEntries(Math.max(0, all - ofRows.entries()));
    }

    private @Nullable OfPages ofPages(Outline.@Nullable Builder rebuilt) throws IOException {
        Index index = evidence.index();
        PageSample sample = BTreeReader.sample(evidence.reading()).orElse(null);
        if (sample != null) {
            FromPageSample drawn = new FromPageSample(index, sample, evidence.whatIf());
            Forecast alone = drawn.forecast();
            long killed = Math.round(drawn.scaled(EntryTotals::dead));
            boolean followed = alone.deadEntries() != null;
            Forecast counted =
                    followed ? DeadCounts.allowingForLag(alone, index) : DeadCounts.less(alone, index, killed);
            boolean wantsRows = counted.isWide() && (!followed || counted.pagesLow() < alone.pagesLow());
            return new OfPages(alone, killed, counted, wantsRows);
        }
        Entries entries = BTreeReader.entries(evidence.reading()).orElse(null);
        if (entries == null) {
            return null;
        }
        Forecast alone = FromEntries.forecast(index, entries, evidence.whatIf(), rebuilt);
        long killed = entries.totals().dead();
        Forecast counted = entries.deadRows() == null ? DeadCounts.less(alone, index, killed) : alone;
        return new OfPages(alone, killed, counted, alone.isWide());
    }

    private Optional<Forecast> ofRows(boolean lacksStatistics) throws IOException {
        Index index = evidence.index();
        Inspection now = evidence.now();
        // The pages and the figures hold the entries of rows that a sample would take for dead.
        if (now.stats() != null && UnseenRows.of(index, now).arePossible()) {
            return Optional.empty();
        }
        Predicate<Index> unforecast =
                one -> lacksStatistics && (one.identity().equals(index.identity()) || wasNeverCounted(one));
        boolean allEqualImage = BTreeReader.allEqualImage(evidence.reading()).orElse(false);
        BuildRules rules = BuildRules.of(index, evidence.whatIf(), now.blockSize(), allEqualImage);
        return evidence.rows(rows -> {
            RowDemand demand = new RowDemand(
                    evidence.whatIf(), evidence.threshold(), allEqualImage, unforecast.or(_ -> rows.isChosen()));
            return demand.next(index, null).isEmpty()
                    ? Optional.empty()
                    : Optional.of(rules.qualify(ofSample(rows.sample(index, demand), rules, now), evidence.whatIf()));
        });
    }

    private static boolean wasNeverCounted(Index index) {
        return index.countedRows() != null && !index.countedRows().recounted();
    }

    private Forecast ofSample(RowSample sample, BuildRules rules, Inspection now) {
        Forecast forecast = new FromRowSample(rules, sample).forecast();
        if (!forecast.isWide()) {
            return forecast;
        }
        if (!sample.isWhole()
                && sample.spread().pages() < FEWEST_PAGES
                && evidence.threshold().liesWithin(forecast, now)) {
            forecast = forecast.atMost();
        }
        forecast = forecast.pagesLow() > now.pages() ? forecast : forecast.capped(evidence.whatIf(), now.pages());
        if (sample.cutShort() != null) {
            return forecast.withCaveat(new Caveat.SampleCutShort(sample.cutShort()));
        }
        return sample.unprobed() == null ? forecast : forecast.withCaveat(new Caveat.Unprobed(sample.unprobed()));
    }

    private Optional<Forecast> ofCatalog(Inspection now) throws IOException {
        Index index = evidence.index();
        WhatIf whatIf = evidence.whatIf();
        PlannerStatistics statistics = index.source().statistics().orElseThrow();
        Optional<Forecast> forecast = now.stats() == null
                ? new FromStatistics(index, whatIf, now, statistics).forecast()
                : Optional.of(new FromFigures(index, whatIf, now, statistics).forecast());
        return forecast.map(
                one -> BuildRules.of(index, whatIf, now.blockSize(), false).qualify(one, whatIf));
    }
}
