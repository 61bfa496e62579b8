package dev.pgfrag.advisor.btree;

import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.btree.BTreePage;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.Activity;
import dev.pgfrag.storage.stats.IndexStats;
import java.util.Objects;

/// Sets a forecast beside what a server counts of dead rows, where the rows themselves were not all seen.
final class DeadCounts {
    /// What autovacuum lets pass by default, and so the share of rows that may have changed where nothing counts them.
    static final double UNCOUNTED_SHARE = 0.2;

    /// pgstatindex's bytes give a count of entries to about this share.
    private static final double FIGURES_ERROR = 0.05;

    private DeadCounts() {}

    /// The last resort: a server's counters are all that is known of dead rows. A partial index is taken to have
    /// its table's share, but may hold every one of them.
    ///
    /// @param killed the entries that the forecast has left out because a scan had marked them dead
    static Forecast less(Forecast forecast, Index index, long killed) {
        Activity.Rows rows = index.countedRows();
        long entries = forecast.entries();
        if (rows == null || rows.dead() == 0 || entries == 0) {
            return forecast;
        }
        // The server's count goes on including rows that the index has shed by itself.
        double dead = index.is(Trait.PARTIAL)
                ? (double) (entries + killed) * rows.dead() / (rows.live() + rows.dead())
                : Math.min(rows.dead(), entries + killed - rows.live());
        return forecast.withDeadEntries(killed)
                .without(Math.clamp((dead - killed) / entries, 0, 1))
                .reaching(forecast.pagesLow(), forecast.pagesHigh());
    }

    /// For a sample that followed its entries into files that may lag. It knows the dead share of the index and not
    /// the dead rows of the table, so it is held against the server's share.
    static Forecast allowingForLag(Forecast sampled, Index index) {
        Activity.Rows counted = index.countedRows();
        if (counted == null || counted.dead() == 0 || !index.filesMayLag()) {
            return sampled;
        }
        double liveShare = (double) counted.live() / (counted.live() + counted.dead());
        double unseenShare = 1 - liveShare / Math.max(liveShare, 1 - sampled.deadShare());
        return unseenShare > FromEntries.SLACK
                ? withUnseen(sampled, Math.round(unseenShare * sampled.entries()), 0)
                : sampled;
    }

    /// Lowers the range by the rows that may be dead, although they were not found so.
    static Forecast withUnseen(Forecast forecast, long unseen, long undecided) {
        Forecast wider = forecast.lowered(Math.min(1, (double) (unseen + undecided) / Math.max(1, forecast.entries())));
        return unseen > FromEntries.SLACK * forecast.entries()
                ? wider.withCaveat(new Caveat.UnseenDeadRows(unseen))
                : wider;
    }

    /// For a forecast from the live rows. Without posting lists, the bytes in the leaves tell how many entries
    /// there are; otherwise the counters have to do.
    static Forecast besideRows(Index index, Inspection now, Forecast ofRows) {
        IndexStats stats = now.stats();
        long live = ofRows.entries();
        if (stats != null && live > 0) {
            double bytes = FromFigures.usedBytes(stats, index.version(), now.blockSize());
            double rebuilt = ofRows.leafPages()
                    * Objects.requireNonNullElse(ofRows.density(), 0.0)
                    / 100
                    * BTreePage.room(now.blockSize());
            // The sort's overhead for an entry is that of a line pointer.
            if (rebuilt >= (1 - FIGURES_ERROR) * ofRows.sortBytes()) {
                double excess = bytes / rebuilt - 1;
                return ofRows.withDeadEntries(excess > FIGURES_ERROR ? Math.round(live * excess) : 0);
            }
        }
        Activity.Rows rows = index.countedRows();
        if (rows == null || (index.is(Trait.PARTIAL) && rows.dead() > 0)) {
            return ofRows;
        }
        return ofRows.withDeadEntries(rows.dead());
    }
}
