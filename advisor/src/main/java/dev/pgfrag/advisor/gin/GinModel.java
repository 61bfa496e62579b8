package dev.pgfrag.advisor.gin;

import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.forecast.Basis;
import dev.pgfrag.advisor.forecast.DeadCounts;
import dev.pgfrag.advisor.forecast.Evidence;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.method.MethodModel;
import dev.pgfrag.advisor.regrowth.Counters;
import dev.pgfrag.advisor.regrowth.Inquiry;
import dev.pgfrag.advisor.regrowth.Regrowth;
import dev.pgfrag.advisor.regrowth.Simulation;
import dev.pgfrag.advisor.regrowth.Span;
import dev.pgfrag.inspector.gin.GinTrees;
import dev.pgfrag.inspector.method.Collector;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.storage.source.KeySample;
import dev.pgfrag.storage.source.RowsNote;
import dev.pgfrag.storage.source.TableRows;
import dev.pgfrag.storage.stats.Activity;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/// The rebuild of a GIN index, from its own entries or else from the keys of some rows. Empty space alone tells
/// nothing, since a build may leave half of the pages' bytes unused.
public final class GinModel implements MethodModel {

    /// A sample of rows seldom gives a narrower range than this share of its forecast.
    private static final double SAMPLED_WIDTH = 0.25;

    /// Fewer pages with covered rows are no ground to scale up from.
    private static final int FEWEST_LIVE_PAGES = 10;

    @Override
    public Optional<Rebuilt> forecast(Evidence evidence, boolean withOutlines) throws IOException {
        BuildMemory memory = BuildMemory.of(evidence.index());
        GinTrees trees = Collector.of(evidence.reading(), GinTrees.class).orElse(null);
        if (trees == null) {
            return ofRows(evidence, memory).map(Rebuilt::new);
        }
        Forecast ofEntries = FromGinEntries.forecast(evidence.index(), evidence.now(), trees.entries(), memory);
        boolean wantsRows = width(ofEntries) > Math.max(2, SAMPLED_WIDTH * ofEntries.pages());
        Optional<Forecast> ofRows = wantsRows ? ofRows(evidence, memory) : Optional.empty();
        return Optional.of(
                new Rebuilt(ofRows.filter(one -> width(one) < width(ofEntries)).orElse(ofEntries)));
    }

    /// VACUUM removes no key, so whatever new keys add to the rebuilt index they add to the old one too. Its lead is
    /// lost only as far as it has to make room again for the pending list, and for the rows that wait for VACUUM.
    @Override
    public Optional<Simulation> regrowth(Reading reading, Forecast forecast, WhatIf whatIf, Inquiry inquiry)
            throws IOException {
        long pages = reading.inspection().pages();
        long rebuilt = forecast.pages();
        Span span = span(inquiry);
        if (inquiry.counters().showNoWrites()) {
            return Optional.of(Simulation.idle(span, pages, null, rebuilt));
        }
        long returning = PendingList.of(reading).pagesThatReturn()
                + Math.round(rebuilt * Math.min(forecast.deadShare(), DeadCounts.UNCOUNTED_SHARE));
        long settled = rebuilt + Math.min(returning, Math.max(0, pages - rebuilt));
        Regrowth regrowth = new Regrowth(
                span,
                Regrowth.Curve.over(span, null, _ -> pages),
                Regrowth.Curve.over(span, null, turnovers -> turnovers == 0 ? rebuilt : settled),
                null,
                null,
                forecast.basis() != Basis.ENTRIES,
                false);
        return Optional.of(new Simulation(regrowth, null, false, 0, 0, null));
    }

    /// The server counts rows, each of which has any number of entries.
    private static Span span(Inquiry inquiry) {
        Counters counters = inquiry.counters();
        Activity.Rows rows = counters.index().countedRows();
        Span ofRows = (rows == null ? counters : new Counters(counters.index(), rows.live(), counters.past()))
                .span(inquiry.horizon());
        // Counters that have been reset show no live rows.
        double perRow = rows == null || rows.live() <= 0 ? 1 : (double) Math.max(1, counters.entries()) / rows.live();
        return new Span(counters.entries(), ofRows.turnoverDays(), ofRows.turnovers(), perRow);
    }

    @Override
    public List<Remedy> upkeep(Evidence evidence, Criteria criteria) throws IOException {
        return PendingList.of(evidence.reading()).cures();
    }

    private static long width(Forecast forecast) {
        return forecast.pagesHigh() - forecast.pagesLow();
    }

    private static Optional<Forecast> ofRows(Evidence evidence, BuildMemory memory) throws IOException {
        return evidence.rows(rows -> {
            KeySample sample = rows.keys();
            if (!sample.isWhole() && sample.livePages() < FEWEST_LIVE_PAGES) {
                throw new TableRows.ClosedException(RowsNote.Plain.TOO_FEW_ROWS, null);
            }
            return Optional.of(FromKeySample.forecast(evidence.index(), sample, memory, evidence.threshold()));
        });
    }
}
