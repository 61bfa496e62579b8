package dev.pgfrag.inspector.btree;

import dev.pgfrag.storage.key.KeyPrefix;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.page.btree.BTreePage;
import dev.pgfrag.storage.page.btree.MetaPage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/// A search from the fast root down to a leaf, as the server's `_bt_search` makes it. It needs no pass over the index.
///
/// @param blocks the pages visited, in order, the leaf last; empty for an index without a root
/// @param item the place found on the leaf, which is one past its last item where the rest lies on later leaves
public record Descent(List<Integer> blocks, int item) {

    /// Where a search wants to go.
    private interface Goal {
        boolean isRightOf(IndexTuple tuple, boolean pivot) throws IOException;
    }

    /// To the first entry that is not before `key`, where a forward scan starts.
    public static Descent toFirst(Relation relation, MetaPage meta, KeyPrefix key) throws IOException {
        boolean truncated = meta.version() >= MetaPage.HEAP_KEY_SPACE_VERSION;
        return descend(relation, meta, (tuple, pivot) -> {
            int order = key.compareTo(tuple, pivot);
            // A pivot that needed just these columns proves that no equal key lies to its left.
            return order > 0
                    || (order == 0
                            && pivot
                            && truncated
                            && tuple.pivotColumns(0) == key.parts().size()
                            && !tuple.pivotHasHeapTid());
        });
    }

    /// To the first entry after `key`. A backward scan starts one before it.
    public static Descent pastLast(Relation relation, MetaPage meta, KeyPrefix key) throws IOException {
        return descend(relation, meta, (tuple, pivot) -> key.compareTo(tuple, pivot) >= 0);
    }

    public static Descent toStart(Relation relation, MetaPage meta) throws IOException {
        return descend(relation, meta, (_, _) -> false);
    }

    public static Descent toEnd(Relation relation, MetaPage meta) throws IOException {
        return descend(relation, meta, (_, _) -> true);
    }

    /// To the first entry that is not before `key`, or the first after it, in a tree with pages that are not
    /// written yet. It searches the leaves that are, since a link on the way down may lead nowhere.
    public static Descent amongWritten(BTree tree, KeyPrefix key, boolean before) throws IOException {
        Goal goal = (tuple, pivot) -> key.parts().isEmpty() ? !before : key.compareTo(tuple, pivot) >= (before ? 1 : 0);
        BTreePage page = new BTreePage();
        int next = firstNotPassed(1, tree.orderedLeaves(), position -> {
            tree.relation().read(tree.leaf(position), page);
            // A leaf that has split since it was written overlaps the next ones, so its first key counts.
            return page.firstDataItem() <= page.itemCount()
                    ? goal.isRightOf(page.tuple(page.firstDataItem()), false)
                    : mustMoveRight(page, goal);
        });
        tree.relation().read(tree.leaf(next - 1), page);
        return new Descent(List.of(page.block()), firstNotLeft(page, page.firstDataItem(), goal, false));
    }

    public boolean isEmpty() {
        return blocks.isEmpty();
    }

    public int leaf() {
        return blocks.getLast();
    }

    private static Descent descend(Relation relation, MetaPage meta, Goal goal) throws IOException {
        if (meta.fastRoot() == BTreePage.NONE) {
            return new Descent(List.of(), 0);
        }
        List<Integer> blocks = new ArrayList<>();
        BTreePage page = new BTreePage();
        for (int block = meta.fastRoot(); ; ) {
            int from = blocks.isEmpty() ? 0 : blocks.getLast();
            if (block == BTreePage.NONE
                    || !relation.contains(block)
                    || !relation.read(block, page).isWellFormed()) {
                throw badLink(from, block);
            }
            if (blocks.size() == relation.blockCount()) {
                throw new CorruptPageException(from, "the links run in a cycle");
            }
            blocks.add(block);
            if (mustMoveRight(page, goal)) {
                block = page.right();
            } else if (page.has(BTreePage.LEAF)) {
                return new Descent(blocks, firstNotLeft(page, page.firstDataItem(), goal, false));
            } else {
                // The first downlink has no key: it stands for everything below the second.
                block = page.tuple(firstNotLeft(page, page.firstDataItem() + 1, goal, true) - 1)
                        .child();
            }
        }
    }

    static CorruptPageException badLink(int from, int to) {
        return new CorruptPageException(
                from, "a link leads to block " + Integer.toUnsignedString(to) + ", which is no B-tree page");
    }

    /// Past a page that VACUUM has given up, or that split after its parent was written.
    private static boolean mustMoveRight(BTreePage page, Goal goal) throws IOException {
        return page.has(BTreePage.DELETED | BTreePage.HALF_DEAD)
                || (page.right() != BTreePage.NONE && goal.isRightOf(page.tuple(1), true));
    }

    private static int firstNotLeft(BTreePage page, int first, Goal goal, boolean pivots) throws IOException {
        return firstNotPassed(first, page.itemCount() + 1, item -> goal.isRightOf(page.tuple(item), pivots));
    }

    private interface Probe {
        boolean isPassed(int place) throws IOException;
    }

    /// By bisection. It is `high` where all before that are passed.
    private static int firstNotPassed(int low, int high, Probe probe) throws IOException {
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (probe.isPassed(middle)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
