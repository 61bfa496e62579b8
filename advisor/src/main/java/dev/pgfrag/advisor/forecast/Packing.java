package dev.pgfrag.advisor.forecast;

import dev.pgfrag.storage.page.BTreePage;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.Page;
import java.util.List;

/// [SortedBuild] in closed form, for leaf items of which only the number and the mean size are known.
///
/// @param size the mean bytes of an item, with its posting list
/// @param keySize the mean bytes of an item without one, and so of a pivot
/// @param uniform whether all items have the same size, so that every page holds the same number
record Packing(double items, double size, double keySize, boolean uniform) {
    Forecast forecast(BuildRules rules, long entries, Basis basis, List<Caveat> caveats) {
        if (items < 1) {
            return new Forecast(1, 1, 1, 0, 0, null, 0, null, 0, basis, Accuracy.ESTIMATE, caveats);
        }
        long leaves = (long) Math.ceil(items / perPage(rules, rules.fillfactor(), size));
        Levels levels = above(leaves, rules);
        long pages = levels.pages();
        double used = items * (size + Page.LINE_POINTER_SIZE) + (leaves - 1) * (keySize + Page.LINE_POINTER_SIZE);
        double density =
                Math.min(100, Math.round(1e4 * used / ((double) leaves * BTreePage.room(rules.blockSize()))) / 100.0);
        return new Forecast(
                pages,
                pages,
                pages,
                leaves,
                levels.top(),
                density,
                entries,
                null,
                Math.round(entries * (keySize + Forecaster.SORT_OVERHEAD)),
                basis,
                Accuracy.ESTIMATE,
                caveats);
    }

    /// @param pages all of them, the metapage included
    record Levels(long pages, int top) {}

    Levels above(long leaves, BuildRules rules) {
        long pages = 1 + leaves;
        int level = 0;
        double fanOut = Math.max(2, perPage(rules, SortedBuild.INTERNAL_FILLFACTOR, keySize));
        for (long below = leaves; below > 1; level++) {
            below = (long) Math.ceil(below / fanOut);
            pages += below;
        }
        return new Levels(pages, level);
    }

    /// The item that crosses the fillfactor's line moves on to the next page.
    private double perPage(BuildRules rules, int fillfactor, double itemSize) {
        double free = Math.max(
                rules.blockSize() * (100 - fillfactor) / 100.0 - (itemSize - keySize),
                itemSize + IndexTuple.HEADER_SIZE);
        double fitting = (BTreePage.room(rules.blockSize()) - 2 * Page.LINE_POINTER_SIZE - Math.floor(free))
                / (itemSize + Page.LINE_POINTER_SIZE);
        return Math.max(1, uniform ? Math.floor(fitting) : fitting - 0.5);
    }
}
