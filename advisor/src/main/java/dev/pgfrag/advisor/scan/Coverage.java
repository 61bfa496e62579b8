package dev.pgfrag.advisor.scan;

/// The part of an index that was asked for, and the part of that which was timed.
///
/// @param length the entries of each short scan; 0 for one scan of the range
/// @param places how many scans make a run
/// @param leaves timed, in the current layout
/// @param entries of one scan
public record Coverage(
        Range range, int length, int places, long entries, long leaves, long rangeLeaves, long indexLeaves) {

    /// The share of the index's leaves that was timed.
    public double percent() {
        return indexLeaves == 0 ? 0 : 100.0 * leaves / indexLeaves;
    }

    /// Whether only the middle of the range was timed.
    public boolean isShortened() {
        return length == 0 && leaves < rangeLeaves;
    }

    /// Scales a time up to the whole range, which makes it an estimate if that [#isShortened()].
    public double wholeRange(double millis) {
        return isShortened() ? millis * rangeLeaves / leaves : millis;
    }
}
