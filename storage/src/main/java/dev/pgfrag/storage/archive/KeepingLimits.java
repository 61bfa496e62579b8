package dev.pgfrag.storage.archive;

/// What may be kept of one compressed backup.
///
/// @param heapBytes kept in memory before a temporary file is begun
/// @param heldBytes the largest relation that is held in memory whole
/// @param filePercent the most that the temporary file may take, as a share of the unpacked size
public record KeepingLimits(long heapBytes, int heldBytes, int filePercent) {
    private static final int MOST_HELD_BYTES = 64 << 20;

    /// Short of a tenth, since the digests of large indexes may need a file too.
    private static final int FILE_PERCENT = 8;

    public static KeepingLimits usual() {
        Runtime runtime = Runtime.getRuntime();
        long share = runtime.maxMemory() / 8;
        return new KeepingLimits(
                share, Math.clamp(share / runtime.availableProcessors(), 1 << 20, MOST_HELD_BYTES), FILE_PERCENT);
    }
}
