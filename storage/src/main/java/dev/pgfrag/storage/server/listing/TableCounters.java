package dev.pgfrag.storage.server.listing;

import dev.pgfrag.storage.stats.Activity;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/// A table's row in `pg_stat_all_tables`, with `reltuples`, and what can be believed of it.
///
/// @param clean whether the last count found every page all-visible, and no page has been added since
record TableCounters(
        long reltuples,
        boolean clean,
        long live,
        long dead,
        long inserted,
        long deleted,
        long updated,
        long hotUpdated,
        long changedSinceAnalyze,
        @Nullable Instant vacuumed,
        @Nullable Instant analyzed) {

    private static final long MOST_UPDATES_A_SECOND = 500_000;

    Activity.Rows rows() {
        if (vacuumed == null && analyzed == null) {
            // The counters start from zero after a reset or a crash, whatever the table holds.
            return new Activity.Rows(Math.max(live, reltuples - deleted), indexed(dead), unanalyzed(), false, null);
        }
        if (countedTwice()) {
            return new Activity.Rows(
                    reltuples, vacuumed == null ? indexed(Math.max(0, dead - deleted)) : 0, 0, true, vacuumed);
        }
        return updatesCountedLate()
                ? new Activity.Rows(live, 0, 0, true, vacuumed)
                : new Activity.Rows(live, indexed(dead), unanalyzed(), true, vacuumed);
    }

    /// The changes are inserts plus deletes plus updates, and the growth is inserts less deletes. So this counts each
    /// insert, and half the updates, of which only some change a given key.
    private long unanalyzed() {
        long growth = live - Math.max(0, reltuples);
        return Math.clamp((changedSinceAnalyze + growth) / 2, 0, Math.max(0, changedSinceAnalyze));
    }

    Activity.Writes writes(long vacuums) {
        return new Activity.Writes(inserted, updated, hotUpdated, deleted, vacuums);
    }

    /// A session reports its changes up to a second late. If it runs VACUUM or ANALYZE meanwhile, they are added to a
    /// count that has them already. Then inserts less deletes agree with that count, and the live rows do not.
    private boolean countedTwice() {
        return reltuples >= 0
                && Math.abs(inserted - deleted - reltuples) <= reltuples / 50
                && Math.abs(live - reltuples) > reltuples / 10;
    }

    /// The same for updates, which leave the live rows as they were. All their old versions then count as dead,
    /// although VACUUM left every page clean and the table has not grown to make room for later ones. A table's
    /// first updates look the same if a purge has made room for them, unless they are too many for one second.
    private boolean updatesCountedLate() {
        return clean
                && vacuumed != null
                && live == reltuples
                && updated > 0
                && updated <= MOST_UPDATES_A_SECOND
                && dead >= updated - hotUpdated;
    }

    /// What a HOT update leaves dead was never in an index.
    private long indexed(long deadRows) {
        return Math.max(deadRows - hotUpdated, Math.min(deadRows, updated - hotUpdated + deleted));
    }
}
