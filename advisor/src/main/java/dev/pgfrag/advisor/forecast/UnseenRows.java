package dev.pgfrag.advisor.forecast;

import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.Activity;

/// The part of an index that may belong to rows which neither a query nor a counter shows: those of a transaction that
/// stays open, and those that came after the index was listed. They are no bloat.
///
/// @param open whether there is such a transaction
public record UnseenRows(long pages, long presentPages, boolean open) {
    /// Any table in use grows a little during a run.
    private static final double NOTABLE_GROWTH = 0.01;

    public static UnseenRows of(Index index, Inspection now) {
        Activity.OpenWrite write = index.openWrite();
        long before = write == null ? index.listedSize() : write.earlierBytes();
        long grown = index.activity() == null ? 0 : Math.max(0, now.size() - before) / now.blockSize();
        return new UnseenRows(grown, now.pages(), write != null);
    }

    /// Then an entry without a visible row need not be a dead one.
    public boolean arePossible() {
        return open || pages > NOTABLE_GROWTH * presentPages;
    }

    /// Counts them as live, if the forecast was made without them. They may yet be rolled back, and an open
    /// transaction may have filled the free space too.
    public Forecast addTo(Forecast forecast) {
        boolean fromVisibleRows = forecast.basis() == Basis.ROW_SAMPLE || forecast.basis() == Basis.STATISTICS;
        if (!fromVisibleRows || !arePossible()) {
            return forecast;
        }
        return forecast.plus(Math.clamp(presentPages - forecast.pages(), 0, pages))
                .reaching(forecast.pagesLow(), open ? presentPages : 0)
                .withCaveat(open ? Caveat.Plain.UNCOMMITTED_ROWS : Caveat.Plain.GREW_MEANWHILE);
    }
}
