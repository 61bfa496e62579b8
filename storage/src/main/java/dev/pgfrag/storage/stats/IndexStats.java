package dev.pgfrag.storage.stats;

import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.btree.BTreePage;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/// The ten columns of `pgstatindex`. The percentages have two decimals, and are null where the server says NaN.
public record IndexStats(
        int version,
        int treeLevel,
        long indexSize,
        long rootBlockNo,
        long internalPages,
        long leafPages,
        long emptyPages,
        long deletedPages,
        @Nullable Double avgLeafDensity,
        @Nullable Double leafFragmentation) {

    /// `avg_leaf_density` by the server's own arithmetic, in its order.
    ///
    /// @param freeBytes the sum of [#reportedFreeSpace] over the leaves
    public static @Nullable Double density(long freeBytes, long leaves, int blockSize) {
        long available = leaves * BTreePage.room(blockSize);
        return leaves == 0 ? null : round(100.0 - (double) freeBytes / (double) available * 100.0);
    }

    /// What pgstatindex counts as free of the gap between a leaf's line pointers and its tuples.
    public static int reportedFreeSpace(int gap, ServerVersion version) {
        return Math.max(0, version.reportsLinePointerAsUsed() ? gap - Page.LINE_POINTER_SIZE : gap);
    }

    public static @Nullable Double percent(long part, long whole) {
        return whole == 0 ? null : round((double) part / (double) whole * 100.0);
    }

    /// C's `%.2f`, which rounds the exact binary value with ties to even: 3.125 gives 3.12.
    public static double round(double value) {
        double hundredths = Math.rint(value * 100);
        // Only next to a tie can the product's own rounding matter, and exact arithmetic is slow.
        return value >= 0 && value <= 100 && Math.abs(value * 100 - hundredths) < 0.499
                ? hundredths / 100
                : new BigDecimal(value).setScale(2, RoundingMode.HALF_EVEN).doubleValue();
    }
}
