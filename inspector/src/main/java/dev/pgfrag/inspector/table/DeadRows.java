package dev.pgfrag.inspector.table;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/// The TIDs of a table whose whole HOT chain is dead, so that a rebuild makes no entry for them. They take about a bit
/// for each line pointer of a page that has one.
public final class DeadRows {
    /// A sample is split into this many interleaved parts, whose differences show its error.
    public static final int REPLICATES = 16;

    /// All dead rows of the page are known.
    public static final int KNOWN = -1;

    /// The sample passed the page over.
    public static final int UNREAD = -2;

    static final int GROUP_PAGES = Long.SIZE;

    /// The dead rows of 64 neighbouring pages.
    ///
    /// @param pages a bit for each page that has any
    /// @param items `stride` bits for each of those pages
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Group(long pages, int stride, long[] items) {

        /// @param dead by page, the numbers of its dead items
        static @Nullable Group of(BitSet[] dead) {
            int stride = 0;
            for (BitSet items : dead) {
                stride = Math.max(stride, items.length());
            }
            long pages = 0;
            BitSet all = new BitSet();
            for (int page = 0; page < dead.length; page++) {
                int first = Long.bitCount(pages) * stride;
                for (int item = dead[page].nextSetBit(0); item >= 0; item = dead[page].nextSetBit(item + 1)) {
                    all.set(first + item);
                    pages |= 1L << page;
                }
            }
            return pages == 0 ? null : new Group(pages, stride, all.toLongArray());
        }

        int count(int page, int item) {
            int bit = Long.bitCount(pages & ((1L << page) - 1)) * stride + item;
            return item < stride && bit >>> 6 < items.length
                    ? (int) (pages >>> page & items[bit >>> 6] >>> bit & 1)
                    : 0;
        }
    }

    /// Which pages a sample was drawn from, and which it read.
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Draw(BitSet uncovered, BitSet read, int[] blocks) {}

    private final int tableBlocks;
    private final @Nullable Group[] groups;
    private final @Nullable Draw sample;
    private final long count;
    private final long undecided;

    DeadRows(int tableBlocks, @Nullable Group[] groups, @Nullable Draw sample, long count, long undecided) {
        this.tableBlocks = tableBlocks;
        this.groups = groups;
        this.sample = sample;
        this.count = count;
        this.undecided = undecided;
    }

    public int tableBlocks() {
        return tableBlocks;
    }

    /// How many the table has; scaled up where it was sampled.
    public long count() {
        return count;
    }

    /// The rows that count as live only because their transaction is not known to have ended.
    public long undecided() {
        return undecided;
    }

    public boolean isSampled() {
        return sample != null;
    }

    /// A row that has not reached the file is not dead.
    public boolean contains(int block, int item) {
        return count(block, item) == 1;
    }

    /// 1 for a dead row and 0 for any other, which can be added up without a branch.
    public int count(int block, int item) {
        Group group = block >= 0 && block < tableBlocks ? groups[block / GROUP_PAGES] : null;
        return group == null ? 0 : group.count(block % GROUP_PAGES, item);
    }

    /// The part of the sample that a page belongs to, or [#KNOWN], or [#UNREAD].
    public int replicate(int block) {
        if (sample == null || block < 0 || !sample.uncovered.get(block)) {
            return KNOWN;
        }
        return sample.read.get(block) ? Arrays.binarySearch(sample.blocks, block) % REPLICATES : UNREAD;
    }
}
