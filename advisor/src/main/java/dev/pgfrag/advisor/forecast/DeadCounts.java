package dev.pgfrag.advisor.forecast;

import dev.pgfrag.inspector.table.DeadRows;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.Activity;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Sets a forecast beside what a server counts of dead rows, where the rows themselves were not all seen.
public final class DeadCounts {
    /// What autovacuum lets pass by default, and so the share of rows that may have changed where nothing counts them.
    public static final double UNCOUNTED_SHARE = 0.2;

    /// Unseen dead rows up to this share of the entries are not worth a word.
    private static final double FEW = 0.005;

    private DeadCounts() {}

    /// How many of an index's entries the counters make out to be dead. A partial index is taken to have its table's
    /// share, but may hold every one of them.
    ///
    /// @param killed the entries beside these that a scan has marked dead
    public static double among(Index index, Activity.Rows rows, long entries, long killed) {
        // The count includes rows that the index has shed by itself, and versions that never had an entry.
        double dead = index.is(Trait.PARTIAL)
                ? (double) (entries + killed) * rows.dead() / Math.max(1, rows.live() + rows.dead())
                : Math.min(rows.dead(), entries + killed - rows.live());
        return Math.clamp(dead - killed, 0.0, (double) entries);
    }

    /// The dead rows that the server counts beyond those that were found in the table's pages, if these were read.
    public static long unseen(Index index, @Nullable DeadRows found) {
        Activity.Rows rows = index.countedRows();
        return rows == null ? 0 : Math.max(0, rows.dead() - (found == null ? 0 : found.count()));
    }

    /// Why no dead rows were looked for.
    public static Caveat whyUnread(Index index) {
        return index.definition() == null ? Caveat.Plain.NO_TABLE : Caveat.Plain.TABLE_NOT_READ;
    }

    /// The last resort: a server's counters are all that is known of dead rows.
    ///
    /// @param killed the entries that the forecast has left out because a scan had marked them dead
    public static Forecast less(Forecast forecast, Index index, long killed) {
        Activity.Rows rows = index.countedRows();
        long entries = forecast.entries();
        if (rows == null || rows.dead() == 0 || entries == 0) {
            return forecast;
        }
        return forecast.withDeadEntries(killed)
                .without(among(index, rows, entries, killed) / entries)
                .reaching(forecast.pagesLow(), forecast.pagesHigh());
    }

    /// For a sample that followed its entries into files that may lag. It knows the dead share of the index and not
    /// the dead rows of the table, so it is held against the server's share.
    public static Forecast allowingForLag(Forecast sampled, Index index) {
        Activity.Rows counted = index.countedRows();
        if (counted == null || counted.dead() == 0 || !index.filesMayLag()) {
            return sampled;
        }
        double liveShare = (double) counted.live() / (counted.live() + counted.dead());
        double unseenShare = 1 - liveShare / Math.max(liveShare, 1 - sampled.deadShare());
        return unseenShare > FEW ? withUnseen(sampled, Math.round(unseenShare * sampled.entries()), 0) : sampled;
    }

    /// Where the counters can be read in two ways, the range covers both, unless the rows themselves have told.
    public static Forecast withDisputed(Forecast forecast, Index index) {
        Activity.Rows rows = index.countedRows();
        if (rows == null || rows.disputed() == 0 || forecast.basis() == Basis.ROW_SAMPLE) {
            return forecast;
        }
        long found = Objects.requireNonNullElse(forecast.deadEntries(), 0L) - rows.dead();
        return withUnseen(forecast, Math.clamp(rows.disputed() - found, 0, rows.disputed()), 0);
    }

    /// Lowers the range by the rows that may be dead, although they were not found so.
    public static Forecast withUnseen(Forecast forecast, long unseen, long undecided) {
        Forecast wider = forecast.lowered(Math.min(1, (double) (unseen + undecided) / Math.max(1, forecast.entries())));
        return unseen > FEW * forecast.entries() ? wider.withCaveat(new Caveat.UnseenDeadRows(unseen)) : wider;
    }
}
