package dev.pgfrag.inspector.digest;

import dev.pgfrag.inspector.table.DeadRows;
import dev.pgfrag.storage.page.BTreePage;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.Page;
import org.jspecify.annotations.Nullable;

/// Digests leaves on one thread, and adds up their entries.
final class Digester {
    private final KeyColumns keys;
    private final @Nullable DeadRows deadRows;
    private final long tableEnd;
    private final SampledDeaths sampled = new SampledDeaths();

    private final DigestFormat.Writer writer = new DigestFormat.Writer();
    private final long[] hashes;
    private final int[] pivots;

    private long entries;
    private long dead;
    private long bytes;
    private int smallest = Integer.MAX_VALUE;
    private int largest;
    private boolean nulls;
    private boolean storedBySettings;

    // The run that is still growing.
    private int runItems;
    private int runTids;
    private int runSize;
    private int runPivot;

    /// @param deadRows null if the table was not read
    /// @param tableEnd no entry may point to this table block or a later one
    Digester(KeyColumns keys, @Nullable DeadRows deadRows, long tableEnd) {
        this.keys = keys;
        this.deadRows = deadRows == null || (deadRows.count() == 0 && !deadRows.isSampled()) ? null : deadRows;
        this.tableEnd = tableEnd;

        hashes = new long[keys.count()];
        pivots = new int[keys.count()];
    }

    /// Where the next digest will start in [#digests].
    int position() {
        return writer.position();
    }

    byte[] digests() {
        return writer.toBytes();
    }

    SampledDeaths sampled() {
        return sampled;
    }

    EntryTotals totals() {
        return new EntryTotals(entries, dead, bytes, smallest, largest, nulls, storedBySettings);
    }

    /// Returns how many live entries the leaf has. One without any gets no digest.
    int digest(BTreePage leaf) throws CorruptPageException {
        long before = entries;
        runItems = 0;
        int plainSize = keys.isSimple() && deadRows == null ? leaf.plainEntrySize() : 0;
        int last = plainSize > 0 ? addPlain(leaf, plainSize) : addEach(leaf);
        if (last > 0) {
            endRun();
            requireRow(leaf.tuple(last));
            keys.fingerprint(leaf.tuple(last), hashes, pivots);
            writer.end(hashes);
        }
        return (int) (entries - before);
    }

    /// Most leaves of most large indexes are one run. Returns the last item.
    private int addPlain(BTreePage leaf, int size) throws CorruptPageException {
        int first = leaf.firstDataItem();
        int last = leaf.itemCount();
        count(leaf.tuple(first), last - first + 1);
        nulls |= leaf.tuple(last).hasNulls();
        begin(leaf.tuple(first), 1);
        extend(last - first, 1, size, size);
        return last;
    }

    /// Returns the last live item, or 0.
    private int addEach(BTreePage leaf) throws CorruptPageException {
        int previous = 0;
        int previousOffset = 0;
        for (int item = leaf.firstDataItem(), last = leaf.itemCount(); item <= last; item++) {
            IndexTuple tuple = leaf.tuple(item);
            int tids = leaf.linePointer(item).isDead() ? 0 : liveTids(tuple);
            dead += tuple.tidCount() - tids;
            if (tids == 0) {
                continue;
            }
            count(tuple, tids);
            storedBySettings = storedBySettings || keys.isStoredBySettings(tuple);
            if (previous == 0) {
                begin(tuple, tids);
            } else {
                extend(1, tids, tuple.baseSize(), keys.pivot(new IndexTuple(leaf, previousOffset), tuple));
            }
            previous = item;
            previousOffset = tuple.offset();
        }
        return previous;
    }

    private int liveTids(IndexTuple tuple) {
        int count = tuple.tidCount();
        if (deadRows == null) {
            return count;
        }
        int live = 0;
        for (int n = 0; n < count; n++) {
            int block = tuple.heapBlock(n);
            boolean isDead = deadRows.contains(block, tuple.heapItem(n));
            live += isDead ? 0 : 1;
            if (deadRows.isSampled()) {
                sampled.add(
                        deadRows.replicate(block), (double) (tuple.size() + Page.LINE_POINTER_SIZE) / count, isDead);
            }
        }
        return live;
    }

    /// Asking this of both ends of every leaf finds a table that was cut short, at no cost for each entry.
    private void requireRow(IndexTuple tuple) throws CorruptPageException {
        long block = Integer.toUnsignedLong(tuple.heapBlock(tuple.tidCount() - 1));
        if (block >= tableEnd) {
            throw new CorruptPageException(
                    tuple.page().block(),
                    "an entry points to block " + block + " of the table, whose file has " + tableEnd + " blocks");
        }
    }

    private void count(IndexTuple tuple, int rows) throws CorruptPageException {
        int size = tuple.baseSize();
        if (size > tuple.page().size() / 3 || size != Page.maxAlign(size)) {
            throw new CorruptPageException(tuple.page().block(), "no entry can take " + size + " bytes");
        }
        entries += rows;
        bytes += (long) size * rows;
        smallest = Math.min(smallest, size);
        largest = Math.max(largest, size);
        nulls |= tuple.hasNulls();
    }

    private void begin(IndexTuple first, int tids) throws CorruptPageException {
        requireRow(first);
        keys.fingerprint(first, hashes, pivots);
        writer.begin(hashes, pivots, tids, first.baseSize());
    }

    private void extend(int items, int tids, int size, int pivot) {
        if (tids != runTids || size != runSize || pivot != runPivot) {
            endRun();
            runTids = tids;
            runSize = size;
            runPivot = pivot;
        }
        runItems += items;
    }

    private void endRun() {
        if (runItems > 0) {
            writer.run(runItems, runTids, runSize, runPivot);
            runItems = 0;
        }
    }
}
