package dev.pgfrag.inspector.gist;

import dev.pgfrag.inspector.method.Collector;
import dev.pgfrag.inspector.method.LiveEntries;
import dev.pgfrag.inspector.method.SearchPaths;
import dev.pgfrag.inspector.method.WholePages;
import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.inspector.table.DeadRows;
import dev.pgfrag.storage.page.LinePointer;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.page.Tid;
import java.util.Arrays;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The leaf tuples of a GiST or SP-GiST index, and what shows of how full its operator class makes a leaf.
public abstract class LeafTuples implements Collector {
    /// The fill of fewer leaves is a matter of chance.
    private static final int FEWEST_LEAVES = 12;

    private final int[] roots;
    private final LiveEntries entries;
    /// By block: the bytes of a leaf's entries, dead ones too, with their line pointers.
    private final int[] entryBytes;
    private long innerBytes;
    private long innerTuples;
    private long spannedLeaves;
    private double spans;
    private long firstRowBlock = Long.MAX_VALUE;
    private long lastRowBlock;
    private OptionalDouble intactBytes = OptionalDouble.empty();

    LeafTuples(Relation relation, @Nullable DeadRows deadRows, int... roots) {
        this.roots = roots;
        entries = new LiveEntries(deadRows);
        entryBytes = new int[relation.blockCount()];
    }

    /// Null for a tuple that stands for no row.
    abstract @Nullable Tid row(Page leaf, LinePointer tuple);

    /// Whether it is known that VACUUM has taken nothing from a leaf.
    abstract boolean isIntact(WholePages pages, int leaf);

    public LiveEntries entries() {
        return entries;
    }

    /// With its line pointer; 0 if there is none.
    public double meanInnerBytes() {
        return (double) innerBytes / Math.max(1, innerTuples);
    }

    /// The share of the table over which the rows of one leaf lie, on average. It is near 0 where the keys rise or fall
    /// with the table's order, and near 1 where they have nothing to do with it.
    public double meanSpan() {
        return spannedLeaves < 2 ? 1 : spans / spannedLeaves / Math.max(1, lastRowBlock - firstRowBlock);
    }

    /// The mean bytes of the entries on a leaf that has lost none. Empty unless most leaves are such.
    public OptionalDouble intactBytes() {
        return intactBytes;
    }

    @Override
    public synchronized void take(Page page, PageType type) {
        if (type == PageType.INTERNAL) {
            innerTuples += page.itemCount();
            innerBytes += page.special() - Page.HEADER_SIZE - page.freeSpace();
        } else if (type == PageType.LEAF) {
            takeLeaf(page);
        }
    }

    @Override
    public void finish(WholePages pages, Findings findings) {
        int[] leaves = IntStream.range(0, entryBytes.length)
                .filter(block -> entryBytes[block] > 0)
                .toArray();
        int[] intact =
                Arrays.stream(leaves).filter(leaf -> isIntact(pages, leaf)).toArray();
        if (intact.length >= Math.max(FEWEST_LEAVES, leaves.length / 2)) {
            intactBytes = Arrays.stream(intact).map(leaf -> entryBytes[leaf]).average();
        }
    }

    @Override
    public void trace(WholePages pages, SearchPaths paths) {
        IntStream.of(roots).forEach(paths::descend);
    }

    private void takeLeaf(Page page) {
        long first = Long.MAX_VALUE;
        long last = -1;
        for (int item = 1; item <= page.itemCount(); item++) {
            LinePointer tuple = page.linePointer(item);
            Tid row = row(page, tuple);
            entryBytes[page.block()] += row == null ? 0 : tuple.length() + Page.LINE_POINTER_SIZE;
            if (row != null && entries.add(tuple, row)) {
                first = Math.min(first, Integer.toUnsignedLong(row.block()));
                last = Math.max(last, Integer.toUnsignedLong(row.block()));
            }
        }
        if (last >= 0) {
            spannedLeaves++;
            spans += (double) (last - first);
            firstRowBlock = Math.min(firstRowBlock, first);
            lastRowBlock = Math.max(lastRowBlock, last);
        }
    }
}
