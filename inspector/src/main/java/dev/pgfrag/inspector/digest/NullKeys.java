package dev.pgfrag.inspector.digest;

import dev.pgfrag.inspector.table.DeadRows;
import dev.pgfrag.inspector.tree.BTree;
import dev.pgfrag.storage.page.BTreePage;
import dev.pgfrag.storage.page.IndexTuple;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;

/// Counts the entries whose first key is NULL. They lie together at one end, so bisection finds where they stop.
public final class NullKeys {
    private NullKeys() {}

    public static long count(Entries entries, boolean nullsFirst) throws IOException {
        if (!entries.totals().nulls()) {
            return 0;
        }
        BTree tree = entries.tree();
        int[] fromNulls = IntStream.range(0, tree.leafCount())
                .map(n -> tree.leaf(nullsFirst ? n : tree.leafCount() - 1 - n))
                .filter(block -> entries.onLeaf(block) > 0)
                .toArray();
        // The leaves before `low` have nothing else, and the one at `high` has a key.
        int low = 0;
        for (int high = fromNulls.length; low < high; ) {
            int middle = (low + high) >>> 1;
            if (onLeaf(entries, fromNulls[middle]) >= entries.onLeaf(fromNulls[middle])) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return Arrays.stream(fromNulls, 0, low).mapToLong(entries::onLeaf).sum()
                + (low < fromNulls.length ? onLeaf(entries, fromNulls[low]) : 0);
    }

    private static int onLeaf(Entries entries, int block) throws IOException {
        BTreePage leaf = entries.tree().relation().read(block, new BTreePage());
        DeadRows dead = entries.deadRows();
        int count = 0;
        for (int item = leaf.firstDataItem(); item <= leaf.itemCount(); item++) {
            IndexTuple tuple = leaf.tuple(item);
            if (tuple.isNull(0) && !leaf.linePointer(item).isDead()) {
                for (int n = 0; n < tuple.tidCount(); n++) {
                    count += dead != null && dead.contains(tuple.heapBlock(n), tuple.heapItem(n)) ? 0 : 1;
                }
            }
        }
        return count;
    }
}
