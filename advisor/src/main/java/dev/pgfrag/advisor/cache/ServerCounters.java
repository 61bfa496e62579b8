package dev.pgfrag.advisor.cache;

import dev.pgfrag.storage.stats.IndexStats;
import org.jspecify.annotations.Nullable;

/// What a server has counted for an index since its statistics were reset.
///
/// @param leafHitPercent an estimate; null without scans, and where the tree's height is unknown
public record ServerCounters(
        Accesses overall, long scans, @Nullable Double leafHitPercent) {
    /// Below this, leaves are read often enough to matter.
    private static final int POOR_PERCENT = 90;

    private static final int HIDDEN_POINTS = 5;

    /// The first few scans after a start miss in any pool.
    private static final int FEWEST_SCANS = 100;

    /// Splits the counters of a B-tree. Each scan passes one page on every level above the leaves, and the other
    /// accesses are taken for the leaves'. So are the reads, but for the metadata's share of first reads.
    ///
    /// @param height the level at which descents start
    ServerCounters split(int height, long metadataPages, long leafPages) {
        if (scans == 0 || overall.total() == 0) {
            return this;
        }
        long total = overall.total();
        long leafAccesses = Math.max(total - scans * height - 1, Math.min(scans, total));
        long firstReads = Math.min(
                metadataPages, Math.round((double) overall.reads() * metadataPages / (metadataPages + leafPages)));
        long leafReads = Math.clamp(overall.reads() - firstReads, 0, leafAccesses);
        return new ServerCounters(overall, scans, IndexStats.percent(leafAccesses - leafReads, leafAccesses));
    }

    /// Whether the overall ratio looks clearly better than a leaf ratio that is poor.
    public boolean hidesPoorLeaves() {
        Double percent = overall.hitPercent();
        return scans >= FEWEST_SCANS
                && leafHitPercent != null
                && leafHitPercent < POOR_PERCENT
                && percent != null
                && percent - leafHitPercent >= HIDDEN_POINTS;
    }
}
