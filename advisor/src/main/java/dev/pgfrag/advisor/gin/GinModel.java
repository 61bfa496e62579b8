package dev.pgfrag.advisor.gin;

import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.forecast.Basis;
import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.Threshold;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.method.MethodModel;
import dev.pgfrag.advisor.regrowth.Counters;
import dev.pgfrag.advisor.regrowth.Inquiry;
import dev.pgfrag.advisor.regrowth.Regrowth;
import dev.pgfrag.advisor.regrowth.Simulation;
import dev.pgfrag.advisor.regrowth.Span;
import dev.pgfrag.inspector.gin.GinEntries;
import dev.pgfrag.inspector.gin.GinTrees;
import dev.pgfrag.inspector.method.WholePageReader;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.KeySample;
import dev.pgfrag.storage.source.RowsNote;
import dev.pgfrag.storage.source.TableRows;
import dev.pgfrag.storage.stats.Activity;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// The rebuild of a GIN index, from its own entries or else from the keys of some rows. Empty space alone tells
/// nothing, since a build may leave half of the pages' bytes unused.
public final class GinModel implements MethodModel {
    /// What autovacuum lets pass by default.
    static final double USUAL_DEAD_SHARE = 0.2;

    /// A sample of rows seldom gives a narrower range than this share of its forecast.
    private static final double SAMPLED_WIDTH = 0.25;

    /// Fewer pages with covered rows are no ground to scale up from.
    private static final int FEWEST_LIVE_PAGES = 10;

    @Override
    public Optional<Rebuilt> forecast(Reading reading, WhatIf whatIf, Threshold threshold, boolean withOutlines)
            throws IOException {
        Index index = reading.index();
        BuildMemory memory = BuildMemory.of(index);
        Optional<GinTrees> trees = WholePageReader.collected(reading, GinTrees.class);
        Optional<Forecast> ofEntries = Optional.empty();
        if (trees.isPresent()) {
            GinEntries entries = trees.get().entries();
            ofEntries = Optional.of(FromGinEntries.forecast(index, reading.inspection(), entries, memory));
        }
        boolean narrow = ofEntries
                .filter(one -> width(one) <= Math.max(2, SAMPLED_WIDTH * one.pages()))
                .isPresent();
        Optional<Forecast> ofRows = narrow ? Optional.empty() : ofRows(reading, memory);
        Forecast best = Stream.concat(ofEntries.stream(), ofRows.stream())
                .min(Comparator.comparingLong(GinModel::width))
                .orElse(null);
        if (best != null && threshold.liesWithin(best, reading.inspection())) {
            best = best.withCaveat(Caveat.Plain.STRADDLES_THRESHOLD);
        }
        return best == null ? Optional.empty() : Optional.of(new Rebuilt(best, null));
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
                + Math.round(rebuilt * Math.min(forecast.deadShare(), USUAL_DEAD_SHARE));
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
    public List<Remedy> upkeep(Reading reading) throws IOException {
        return PendingList.of(reading).cures();
    }

    private static long width(Forecast forecast) {
        return forecast.pagesHigh() - forecast.pagesLow();
    }

    private static Optional<Forecast> ofRows(Reading reading, BuildMemory memory) throws IOException {
        TableRows rows = reading.index().source().rows().orElse(null);
        if (rows == null) {
            return Optional.empty();
        }
        RowsNote obstacle = RowsNote.Plain.TOO_FEW_ROWS;
        try {
            KeySample sample = rows.keys();
            if (sample.isWhole() || sample.livePages() >= FEWEST_LIVE_PAGES) {
                return Optional.of(FromKeySample.forecast(reading.index(), sample, memory));
            }
        } catch (TableRows.ClosedException e) {
            Workers.checkInterrupt();
            obstacle = e.reason();
        }
        reading.missRows(obstacle);
        reading.note(new Caveat.RowsNotSampled(obstacle));
        return Optional.empty();
    }
}
