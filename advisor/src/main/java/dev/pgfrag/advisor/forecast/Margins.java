package dev.pgfrag.advisor.forecast;

import dev.pgfrag.inspector.digest.Entries;
import dev.pgfrag.inspector.digest.SampledDeaths;
import dev.pgfrag.inspector.table.DeadRows;
import dev.pgfrag.inspector.tree.PageKind;
import dev.pgfrag.inspector.tree.PageTable;
import dev.pgfrag.storage.index.Activity;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.Options;

/// The range of a forecast from all entries: what the rows and pages that were not seen could make of it.
final class Margins {
    /// For whatever has no measure of its own: a high key of another size, or a write that is still in memory.
    private static final double SLACK = 0.005;

    /// Dead entries are taken out of a sampled table's forecast by their weight, which misses how they pack.
    private static final double SCALING_ERROR = 0.05;

    /// A full leaf, in leaves of a build with the default fillfactor.
    private static final double FULLEST = 100.0 / Options.DEFAULT_FILLFACTOR;

    private Margins() {}

    static Forecast around(Forecast simulated, Index index, Entries entries) {
        if (simulated.accuracy() == Accuracy.EXACT) {
            return simulated;
        }
        DeadRows found = entries.deadRows();
        Forecast forecast =
                found != null && found.isSampled() ? lessSampled(simulated, entries.unseenDeaths()) : simulated;

        Activity.Rows counted = index.countedRows();
        long unseen = counted == null ? 0 : Math.max(0, counted.dead() - (found == null ? 0 : found.count()));
        double doubtful = found == null && counted == null
                ? DeadEntries.UNCOUNTED_SHARE
                : Math.min(
                        1,
                        (double) (unseen + (found == null ? 0 : found.undecided())) / Math.max(1, forecast.entries()));
        if (unseen > SLACK * forecast.entries()) {
            forecast = forecast.withCaveat(new Caveat.UnseenDeadRows(unseen));
        }

        forecast = forecast.reaching(Forecast.scaled(forecast.pagesLow(), doubtful), forecast.pagesHigh());
        if (index.filesMayLag()) {
            PageTable pages = entries.tree().pages();
            forecast = withUnwritten(forecast, pages.count(PageKind.ZERO) + pages.count(PageKind.UNREADABLE));
        }
        return forecast.accuracy() == Accuracy.UPPER_BOUND ? forecast : forecast.widened(SLACK, SLACK);
    }

    /// A page that the file does not show yet is no bloat. It may be full of new entries, or hold only those that
    /// the written pages still show.
    static Forecast withUnwritten(Forecast forecast, long unwritten) {
        return forecast.plus(unwritten)
                .reaching(forecast.pagesLow(), forecast.pagesHigh() + (long) Math.ceil(FULLEST * unwritten));
    }

    private static Forecast lessSampled(Forecast forecast, SampledDeaths.Share dead) {
        double error = SCALING_ERROR * dead.likely() * (1 - dead.likely());
        return forecast.without(dead.likely())
                .reaching(
                        Forecast.scaled(forecast.pages(), Math.min(1, dead.most() + error)),
                        Forecast.scaled(forecast.pages(), dead.least() - error));
    }
}
