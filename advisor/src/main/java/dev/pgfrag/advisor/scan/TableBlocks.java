package dev.pgfrag.advisor.scan;

/// The table blocks behind the rows of a scan.
///
/// @param needed the accesses that the scan makes
/// @param fewest those that could hold its rows
/// @param jumpPercent the share of its moves that go further than to a neighbouring block
public record TableBlocks(long needed, long fewest, double jumpPercent) {
    public boolean isOutOfOrder() {
        return isOutOfOrder((double) needed, (double) fewest);
    }

    /// Rows may start in the middle of a block, so one more than the fewest is no sign of anything.
    public static boolean isOutOfOrder(double needed, double fewest) {
        return needed > 2 * (fewest + 1);
    }
}
