package dev.pgfrag.advisor.forecast;

import dev.pgfrag.inspector.survey.Workers;
import dev.pgfrag.inspector.tree.BTree;
import dev.pgfrag.storage.page.BTreePage;
import dev.pgfrag.storage.page.MetaPage;
import dev.pgfrag.storage.page.Relation;
import java.io.IOException;
import java.util.Arrays;

/// A stretch of leaves, and which of them are plain: see [BTreePage#plainEntrySize]. A build takes such a leaf in one
/// step without reading it again, and most large indexes have few others.
///
/// Finding that out is the work that grows with the entries, so all cores share it. They go in physical order, which
/// for an index larger than the cache also fetches the stretch without a seek for each leaf.
final class PlainLeaves {
    private static final int LEAVES_PER_TASK = 512;

    private final BTree tree;
    private final int first;
    private final short[] entrySizes;
    private final short[] firstItems;
    private final short[] lastItems;

    private PlainLeaves(BTree tree, int first, int count) {
        this.tree = tree;
        this.first = first;
        this.entrySizes = new short[count];
        this.firstItems = new short[count];
        this.lastItems = new short[count];
    }

    /// Reads `count` leaves from the position `first` in key order.
    static PlainLeaves find(BTree tree, int first, int count) throws IOException {
        long[] byBlock = new long[count];
        for (int n = 0; n < count; n++) {
            byBlock[n] = (long) tree.leaf(first + n) << Integer.SIZE | n;
        }
        Arrays.sort(byBlock);
        PlainLeaves leaves = new PlainLeaves(tree, first, count);
        Workers.run(Math.ceilDiv(count, LEAVES_PER_TASK), Workers.CORES, task -> {
            int from = task * LEAVES_PER_TASK;
            leaves.examine(byBlock, from, Math.min(LEAVES_PER_TASK, count - from));
        });
        return leaves;
    }

    /// The size of each entry of the leaf at this position in key order; 0 unless it is plain.
    int entrySize(int position) {
        return entrySizes[position - first];
    }

    int firstItem(int position) {
        return firstItems[position - first];
    }

    int entries(int position) {
        return lastItems[position - first] - firstItem(position) + 1;
    }

    private void examine(long[] byBlock, int from, int count) throws IOException {
        Relation relation = tree.relation();
        int[] blocks = new int[count];
        Arrays.setAll(blocks, n -> (int) (byBlock[from + n] >>> Integer.SIZE));
        if (relation.blockCount() > relation.hints().room()) {
            relation.hints().willRead(blocks);
        }
        BTreePage page = new BTreePage();
        for (int n = 0; n < count; n++) {
            int leaf = (int) byBlock[from + n];
            relation.read(blocks[n], page);
            if (tree.meta().version() >= MetaPage.HEAP_KEY_SPACE_VERSION) {
                entrySizes[leaf] = (short) page.plainEntrySize();
                firstItems[leaf] = (short) page.firstDataItem();
                lastItems[leaf] = (short) page.itemCount();
            }
        }
    }
}
