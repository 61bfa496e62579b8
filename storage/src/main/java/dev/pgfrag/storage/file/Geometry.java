package dev.pgfrag.storage.file;

/// The two sizes that a server is compiled with: `block_size` in bytes and `segment_size` in blocks.
public record Geometry(int blockSize, int segmentBlocks) {
    private static final int DEFAULT_SEGMENT_BYTES = 1 << 30;

    /// For a file without a control file. Only a second segment can show that they are not 1 GB, and a first one whose
    /// size is no power of two has been cut short.
    public static Geometry infer(SourcePath firstSegment, int blockSize) {
        long size = firstSegment.size();
        boolean full = size >= blockSize && Long.bitCount(size) == 1 && Segments.size(firstSegment, 1) > 0;
        long segmentBytes = full || size > DEFAULT_SEGMENT_BYTES ? size : DEFAULT_SEGMENT_BYTES;
        return new Geometry(blockSize, (int) Math.min(segmentBytes / blockSize, Integer.MAX_VALUE));
    }

    /// The number of the segment that holds a block.
    public int segment(int block) {
        return block / segmentBlocks;
    }

    /// Where a block starts in its segment.
    public long offset(int block) {
        return (long) (block % segmentBlocks) * blockSize;
    }

    /// How many of the blocks from `first` up to `end` lie in the segment of the first.
    public int blocksInSegment(int first, int end) {
        return Math.min(end - first, segmentBlocks - first % segmentBlocks);
    }

    long segmentBytes() {
        return (long) blockSize * segmentBlocks;
    }
}
