package dev.pgfrag.advisor.explain;

import dev.pgfrag.advisor.scan.RowSpread;
import dev.pgfrag.storage.page.Page;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The averages of an index and its table from which the cost of a scan follows.
///
/// @param live the entries of live rows
/// @param dead the others, as far as they are known
/// @param scatter the share of leaves whose next leaf is not the next block; null if unknown
/// @param spread null if the rows' places are unknown
/// @param toasted whether a filter on its rows may have to read a TOAST table
record IndexProfile(
        List<String> keys,
        Size now,
        Size rebuilt,
        double live,
        double dead,
        @Nullable Double scatter,
        @Nullable RowSpread spread,
        double tableBlocks,
        int blockSize,
        boolean toasted) {

    /// @param levels the pages on the way from the root to a leaf, both included
    record Size(double leaves, int levels) {}

    /// The leaves that a rebuild would do away with.
    double spareLeaves() {
        return Math.max(0, now.leaves - rebuilt.leaves);
    }

    /// The leaves' worth of dead entries.
    double deadLeaves() {
        return now.leaves * dead / Math.max(1, live + dead);
    }

    /// How often a scan of so many live entries steps on to another leaf, on average.
    double steps(Size size, double entries) {
        return entries * Math.max(0, size.leaves - 1) / Math.max(1, live);
    }

    /// The chance that two table blocks are on different pages of the visibility map, which has two bits for each.
    double mapChangeShare() {
        return 1 - 1 / Math.max(1, Math.ceil(tableBlocks / (4.0 * (blockSize - Page.HEADER_SIZE))));
    }
}
