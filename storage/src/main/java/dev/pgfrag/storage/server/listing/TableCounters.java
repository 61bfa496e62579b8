package dev.pgfrag.storage.server.listing;

import dev.pgfrag.storage.Row;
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
        Activity.Writes writes,
        long changedSinceAnalyze,
        @Nullable Instant vacuumed,
        @Nullable Instant analyzed) {

    private static final long MOST_UPDATES_A_SECOND = 500_000;

    static TableCounters of(Row row) {
        Activity.Writes writes = new Activity.Writes(
                row.number("inserted"),
                row.number("updated"),
                row.number("hot"),
                row.number("deleted"),
                row.number("vacuums"));
        return new TableCounters(
                row.number("reltuples"),
                row.flag("clean"),
                row.number("live"),
                row.number("dead"),
                writes,
                row.number("changed"),
                row.orNull("vacuumed", Instant.class),
                row.orNull("analyzed", Instant.class));
    }

    Activity.Rows rows() {
        if (vacuumed == null && analyzed == null) {
            // The counters start from zero after a reset or a crash, whatever the table holds.
            return new Activity.Rows(
                    Math.max(live, reltuples - writes.deleted()), indexed(dead), 0, unanalyzed(), false, null);
        }
        if (countedTwice()) {
            return new Activity.Rows(
                    reltuples,
                    vacuumed == null ? indexed(Math.max(0, dead - writes.deleted())) : 0,
                    0,
                    0,
                    true,
                    vacuumed);
        }
        long left = insertedLessDeleted();
        if (left < reltuples && left - live > reltuples / 10) {
            // Deletes were counted twice, and more followed. Live rows that have stopped at zero hide how many.
            long since = live == 0 ? reltuples - left : Math.max(0, dead - (left - live));
            // A load that was rolled back or truncated looks the same, unless more rows died than there were.
            long disputed = live == 0 && dead > reltuples ? 0 : left - live;
            return new Activity.Rows(left, indexed(since), disputed, unanalyzed(), true, vacuumed);
        }
        return updatesCountedLate()
                ? new Activity.Rows(live, 0, 0, 0, true, vacuumed)
                : new Activity.Rows(live, indexed(dead), 0, unanalyzed(), true, vacuumed);
    }

    /// The changes are inserts plus deletes plus updates, and the growth is inserts less deletes. So this counts each
    /// insert, and half the updates, of which only some change a given key.
    private long unanalyzed() {
        long growth = live - Math.max(0, reltuples);
        return Math.clamp((changedSinceAnalyze + growth) / 2, 0, Math.max(0, changedSinceAnalyze));
    }

    /// A session reports its changes up to a second late. If it runs VACUUM or ANALYZE meanwhile, they are added to a
    /// count that has them already. Then inserts less deletes agree with that count, and the live rows do not.
    private boolean countedTwice() {
        return reltuples >= 0
                && Math.abs(insertedLessDeleted() - reltuples) <= reltuples / 50
                && Math.abs(live - reltuples) > reltuples / 10;
    }

    /// The same for updates, which leave the live rows as they were. All their old versions then count as dead,
    /// although VACUUM left every page clean and the table has not grown to make room for later ones. A table's
    /// first updates look the same if a purge has made room for them, unless they are too many for one second.
    private boolean updatesCountedLate() {
        return clean
                && vacuumed != null
                && live == reltuples
                && writes.updated() > 0
                && writes.updated() <= MOST_UPDATES_A_SECOND
                && dead >= writes.updated() - writes.hotUpdated();
    }

    private long insertedLessDeleted() {
        return writes.inserted() - writes.deleted();
    }

    /// What a HOT update leaves dead was never in an index.
    private long indexed(long deadRows) {
        return Math.max(deadRows - writes.hotUpdated(), Math.min(deadRows, writes.removed()));
    }
}
