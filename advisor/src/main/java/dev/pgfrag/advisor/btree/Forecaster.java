package dev.pgfrag.advisor.btree;

import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.Threshold;
import dev.pgfrag.advisor.forecast.UnseenRows;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.btree.digest.Entries;
import dev.pgfrag.inspector.btree.digest.EntryTotals;
import dev.pgfrag.inspector.btree.reader.BTreeReader;
import dev.pgfrag.inspector.btree.sample.PageSample;
import dev.pgfrag.inspector.outline.Outline;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.RowSample;
import dev.pgfrag.storage.source.TableRows;
import dev.pgfrag.storage.stats.PlannerStatistics;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Decides which evidence a forecast rests on, and how two ranges join. Each kind of evidence has a class that makes a
/// forecast of it alone.
///
/// 1. The index's own pages come first: all entries ([FromEntries]), or a sample ([FromPageSample]).
/// 2. The table's rows ([FromRowSample]) are asked for where there are no pages, or where dead entries leave the
///    pages' range wide. [RowDemand] says how many, and an index that is too small to meet the threshold needs none.
/// 3. Without rows, the server's counters say how many of the pages' entries are dead ([DeadCounts]).
/// 4. Without either, there are pgstatindex's figures ([FromFigures]), and last the statistics ([FromStatistics]).
public record Forecaster(WhatIf whatIf, Threshold threshold) {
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
    public Optional<Forecast> of(Reading reading, Outline.@Nullable Builder rebuilt) throws IOException {
        Inspection now = reading.inspection();
        OfPages pages = ofPages(reading, rebuilt);
        Optional<Forecast> best = pages == null ? withoutPages(reading) : Optional.of(withPages(reading, pages));
        return best.map(one -> threshold.liesWithin(one, now) ? one.withCaveat(Caveat.Plain.STRADDLES_THRESHOLD) : one);
    }

    /// Has a sample grow until its forecast is narrow and on one side of the threshold, as far as it may.
    public void refine(Index index, PageSample sample) throws IOException {
        Inspection now = sample.inspection();
        new FromPageSample(index, sample, whatIf).refine(forecast -> threshold.liesWithin(forecast, now));
    }

    private Forecast withPages(Reading reading, OfPages pages) throws IOException {
        return (pages.wantsRows ? ofRows(reading, false) : Optional.<Forecast>empty())
                .map(rows -> join(pages, rows))
                .orElse(pages.counted);
    }

    /// Statistics may be stale, so they stand only where rows cannot be had or the index's size settles the verdict.
    /// Even such an index gets a sample rather than no forecast.
    private Optional<Forecast> withoutPages(Reading reading) throws IOException {
        Optional<Forecast> ofRows = ofRows(reading, false);
        if (ofRows.isEmpty()) {
            Optional<Forecast> ofCatalog = ofCatalog(reading.index(), reading.inspection());
            if (ofCatalog.isPresent() || reading.rows().missed() != null) {
                return ofCatalog;
            }
            ofRows = ofRows(reading, true);
        }
        Inspection now = reading.inspection();
        return ofRows.map(rows -> DeadCounts.besideRows(reading.index(), now, rows));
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

    private @Nullable OfPages ofPages(Reading reading, Outline.@Nullable Builder rebuilt) throws IOException {
        Index index = reading.index();
        PageSample sample = BTreeReader.sample(reading).orElse(null);
        if (sample != null) {
            FromPageSample drawn = new FromPageSample(index, sample, whatIf);
            Forecast alone = drawn.forecast();
            long killed = Math.round(drawn.scaled(EntryTotals::dead));
            boolean followed = alone.deadEntries() != null;
            Forecast counted =
                    followed ? DeadCounts.allowingForLag(alone, index) : DeadCounts.less(alone, index, killed);
            boolean wantsRows = counted.isWide() && (!followed || counted.pagesLow() < alone.pagesLow());
            return new OfPages(alone, killed, counted, wantsRows);
        }
        Entries entries = BTreeReader.entries(reading).orElse(null);
        if (entries == null) {
            return null;
        }
        Forecast alone = FromEntries.forecast(index, entries, whatIf, rebuilt);
        long killed = entries.totals().dead();
        Forecast counted = entries.deadRows() == null ? DeadCounts.less(alone, index, killed) : alone;
        return new OfPages(alone, killed, counted, alone.isWide());
    }

    /// Empty where they are not needed or the route does not read them, and with a note where they cannot be read.
    private Optional<Forecast> ofRows(Reading reading, boolean lacksStatistics) throws IOException {
        Index index = reading.index();
        Inspection now = reading.inspection();
        TableRows rows = index.source().rows().orElse(null);
        // The pages and the figures hold the entries of rows that a sample would take for dead.
        if (rows == null || (now.stats() != null && UnseenRows.of(index, now).arePossible())) {
            return Optional.empty();
        }
        boolean allEqualImage = BTreeReader.allEqualImage(reading).orElse(false);
        RowDemand demand = new RowDemand(
                whatIf,
                threshold,
                allEqualImage,
                one -> rows.isChosen()
                        || (lacksStatistics && (one.identity().equals(index.identity()) || wasNeverCounted(one))));
        if (demand.next(index, null).isEmpty()) {
            return Optional.empty();
        }
        try {
            BuildRules rules = BuildRules.of(index, whatIf, now.blockSize(), allEqualImage);
            return Optional.of(rules.qualify(ofSample(rows.sample(index, demand), rules, now), whatIf));
        } catch (TableRows.ClosedException e) {
            Workers.checkInterrupt();
            reading.missRows(e.reason());
            reading.note(new Caveat.RowsNotSampled(e.reason()));
            return Optional.empty();
        }
    }

    private static boolean wasNeverCounted(Index index) {
        return index.countedRows() != null && !index.countedRows().recounted();
    }

    private Forecast ofSample(RowSample sample, BuildRules rules, Inspection now) {
        Forecast forecast = new FromRowSample(rules, sample).forecast();
        if (!forecast.isWide()) {
            return forecast;
        }
        if (!sample.isWhole() && sample.spread().pages() < FEWEST_PAGES && threshold.liesWithin(forecast, now)) {
            forecast = forecast.atMost();
        }
        forecast = forecast.pagesLow() > now.pages() ? forecast : forecast.capped(whatIf, now.pages());
        if (sample.cutShort() != null) {
            return forecast.withCaveat(new Caveat.SampleCutShort(sample.cutShort()));
        }
        return sample.unprobed() == null ? forecast : forecast.withCaveat(new Caveat.Unprobed(sample.unprobed()));
    }

    private Optional<Forecast> ofCatalog(Index index, Inspection now) throws IOException {
        PlannerStatistics statistics = index.source().statistics().orElseThrow();
        Optional<Forecast> forecast = now.stats() == null
                ? new FromStatistics(index, whatIf, now, statistics).forecast()
                : Optional.of(new FromFigures(index, whatIf, now, statistics).forecast());
        return forecast.map(
                one -> BuildRules.of(index, whatIf, now.blockSize(), false).qualify(one, whatIf));
    }
}
