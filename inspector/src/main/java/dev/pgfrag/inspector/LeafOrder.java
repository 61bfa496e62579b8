package dev.pgfrag.inspector;

import dev.pgfrag.storage.stats.IndexStats;
import org.jspecify.annotations.Nullable;

/// How the right links of the live leaves run through the file. `leaf_fragmentation` counts only the backward ones,
/// although a jump forward loses readahead just as well.
///
/// @param sequentialLinks to the next block, or past internal pages only
/// @param reverseLinks those of the backward links that would be sequential for a backward scan
/// @param runs stretches of leaves joined by sequential links
/// @param longestRun null in a sample
public record LeafOrder(
        long sequentialLinks,
        long forwardLinks,
        long backwardLinks,
        long reverseLinks,

        long runs,
        @Nullable Long longestRun) {

    public long links() {
        return sequentialLinks + forwardLinks + backwardLinks;
    }

    /// The share of links that are not sequential: 0 after a rebuild, and for a single leaf. Null without leaves.
    public @Nullable Double scatterPercent() {
        return runs == 0 ? null : IndexStats.percent(links() - sequentialLinks, Math.max(1, links()));
    }

    /// In leaves. Null without leaves.
    public @Nullable Double meanRun() {
        return runs == 0 ? null : IndexStats.round((double) (runs + sequentialLinks) / runs);
    }
}
