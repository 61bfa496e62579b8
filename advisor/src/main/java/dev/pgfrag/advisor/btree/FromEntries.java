package dev.pgfrag.advisor.btree;

import dev.pgfrag.advisor.forecast.Accuracy;
import dev.pgfrag.advisor.forecast.Basis;
import dev.pgfrag.advisor.forecast.BuildInput;
import dev.pgfrag.advisor.forecast.DeadCounts;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.inspector.btree.BTree;
import dev.pgfrag.inspector.btree.digest.Entries;
import dev.pgfrag.inspector.btree.digest.EntryTotals;
import dev.pgfrag.inspector.outline.Outline;
import dev.pgfrag.inspector.table.DeadRows;
import dev.pgfrag.inspector.table.TableSample;
import dev.pgfrag.storage.index.Options;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.source.Index;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/// Forecasts a rebuild by streaming an index's own entries through the sorted build. It reads no page.
public final class FromEntries {
    /// For whatever has no measure of its own: a high key of another size, or a write that is still in memory.
    private static final double SLACK = 0.005;

    /// Dead entries are taken out of a sampled table's forecast by their weight, which misses how they pack.
    private static final double SCALING_ERROR = 0.05;

    /// A full leaf, in leaves of a build with the default fillfactor.
    private static final double FULLEST = 100.0 / Options.DEFAULT_FILLFACTOR;

    private FromEntries() {}

    /// @param outline takes down the rebuilt index
    public static Forecast forecast(Index index, Entries entries, WhatIf whatIf, Outline.@Nullable Builder outline)
            throws IOException {
        BuildRules rules = BuildRules.of(index, whatIf, entries.tree());
        EntryStream stream = new EntryStream(rules, outline);
        entries.play(stream);
        BuiltTree built = stream.finish();

        EntryTotals totals = entries.totals();
        BuildInput input = BuildInput.of(
                (double) totals.entries(), (double) totals.bytes(), entries.deadRows() == null ? null : totals.dead());
        Certainty certainty = new Certainty(index, rules, entries, stream.sawDuplicates());
        Forecast forecast = withRange(
                built.forecast(input, Basis.ENTRIES, certainty.accuracy(), certainty.caveats()), index, entries);
        if (stream.sawDuplicates() && rules.mayNotDeduplicate()) {
            forecast = rules.either(forecast, forecast(index, entries, new WhatIf(whatIf.fillfactor(), false), null));
        }
        return rules.qualify(forecast, whatIf);
    }

    /// The range is what the rows and pages that were not seen could make of it.
    private static Forecast withRange(Forecast simulated, Index index, Entries entries) {
        if (simulated.accuracy() == Accuracy.EXACT) {
            return simulated;
        }
        DeadRows found = entries.deadRows();
        Forecast forecast =
                found != null && found.isSampled() ? lessSampled(simulated, entries.unseenDeaths()) : simulated;

        forecast = found == null && index.countedRows() == null
                ? forecast.lowered(DeadCounts.UNCOUNTED_SHARE)
                : DeadCounts.withUnseen(
                        forecast, DeadCounts.unseen(index, found), found == null ? 0 : found.undecided());
        if (index.filesMayLag()) {
            BTree pages = entries.tree();
            forecast = withUnwritten(forecast, pages.count(PageType.ZERO) + pages.count(PageType.UNREADABLE));
        }
        return forecast.accuracy() == Accuracy.UPPER_BOUND ? forecast : forecast.widened(SLACK, SLACK);
    }

    /// A page that the file does not show yet is no bloat. It may be full of new entries, or hold only those that
    /// the written pages still show.
    static Forecast withUnwritten(Forecast forecast, long unwritten) {
        return forecast.plus(unwritten)
                .reaching(forecast.pagesLow(), forecast.pagesHigh() + (long) Math.ceil(FULLEST * unwritten));
    }

    private static Forecast lessSampled(Forecast forecast, TableSample.Share dead) {
        double error = SCALING_ERROR * dead.likely() * (1 - dead.likely());
        return forecast.without(dead.likely())
                .reaching(
                        Forecast.scaled(forecast.pages(), Math.min(1, dead.most() + error)),
                        Forecast.scaled(forecast.pages(), dead.least() - error));
    }
}
