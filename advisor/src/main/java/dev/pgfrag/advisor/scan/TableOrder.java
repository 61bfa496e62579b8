package dev.pgfrag.advisor.scan;

import dev.pgfrag.advisor.scan.Scans.TableBlocks;
import dev.pgfrag.advisor.scan.Variant.Direction;
import dev.pgfrag.inspector.btree.digest.Entries;
import dev.pgfrag.inspector.outline.Outline;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.file.Segments;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.btree.BTreePage;
import dev.pgfrag.storage.source.Index;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/// The table block that each live entry of a stretch points to. A server visits a dead row once, and then marks its
/// entry.
final class TableOrder {
    /// What fits in 64 MB. Fetching more rows than this would take a cold scan minutes anyway.
    static final int MOST_ENTRIES = 1 << 24;

    /// Stands for any block that the table does not have. A damaged TID must not size the sets of blocks read.
    static final int NOWHERE = -1;

    private final @Nullable Segments file;
    private final long firstEntry;
    private final long tableBlocks;
    private final int[] blocks;

    /// The entries that come first in their tuple. The others continue a posting list.
    private final BitSet tupleStarts = new BitSet();

    private final RowSpread.Tally rows = new RowSpread.Tally();

    /// @param file null for pages that come over SQL
    TableOrder(Index index, Entries entries, Stretch stretch, @Nullable Segments file) throws IOException {
        this.file = file;
        tableBlocks = file == null ? index.source().tableSize() / index.source().blockSize() : file.blockCount();
        firstEntry = stretch.firstEntry();
        blocks = new int[Math.toIntExact(stretch.entries())];
        Outline outline = entries.outline();
        BTreePage page = new BTreePage();
        for (int position = stretch.firstLeaf(); position < stretch.endLeaf(); position++) {
            Workers.checkInterrupt();
            add(
                    entries,
                    entries.tree().relation().read(outline.leaf(position), page),
                    outline.firstRank(position) - firstEntry);
        }
    }

    @Nullable
    Segments file() {
        return file;
    }

    /// A scan's table accesses. It keeps a block pinned for as long as the entries stay on it.
    int[] fetches(Stretch stretch, Direction direction) {
        int first = (int) (stretch.firstEntry() - firstEntry);
        int end = (int) (stretch.endEntry() - firstEntry);
        int[] fetches = new int[end - first];
        if (direction == Direction.FORWARD) {
            return Arrays.copyOf(fetches, append(first, end, fetches, 0));
        }
        // A backward scan takes the tuples in reverse, but each posting list still in ascending order.
        int count = 0;
        while (end > first) {
            int start = Math.max(first, tupleStarts.previousSetBit(end - 1));
            count = append(start, end, fetches, count);
            end = start;
        }
        return Arrays.copyOf(fetches, count);
    }

    /// Of a forward scan.
    TableBlocks blocks() {
        long moves = 0;
        long jumps = 0;
        for (int entry = 1; entry < blocks.length; entry++) {
            long distance = Math.abs((long) blocks[entry] - blocks[entry - 1]);
            moves += distance > 0 ? 1 : 0;
            jumps += distance > 1 ? 1 : 0;
        }
        long needed = Math.min(blocks.length, moves + 1);
        double fewest = rows.spread()
                .map(spread -> Math.ceil(blocks.length / spread.rowsPerBlock()))
                .orElse(1.0);
        return new TableBlocks(needed, Math.min(needed, (long) fewest), 100.0 * jumps / Math.max(1, moves));
    }

    private int append(int first, int end, int[] fetches, int count) {
        for (int entry = first; entry < end; entry++) {
            if (count == 0 || fetches[count - 1] != blocks[entry]) {
                fetches[count++] = blocks[entry];
            }
        }
        return count;
    }

    /// @param entry the place in `blocks` of the leaf's first entry, which may lie before the stretch
    private void add(Entries entries, BTreePage leaf, long entry) throws IOException {
        for (int item = leaf.firstDataItem(); item <= leaf.itemCount(); item++) {
            if (leaf.linePointer(item).isDead()) {
                continue;
            }
            IndexTuple tuple = leaf.tuple(item);
            long start = entry;
            for (int n = 0; n < tuple.tidCount(); n++) {
                if (!entries.isLive(tuple, n)) {
                    continue;
                }
                if (entry >= 0 && entry < blocks.length) {
                    int block = tuple.tid(n).block();
                    blocks[(int) entry] = block >= 0 && block < tableBlocks ? block : NOWHERE;
                    tupleStarts.set((int) entry, entry == start);
                    rows.add(block, tuple.tid(n).item());
                }
                entry++;
            }
        }
    }
}
