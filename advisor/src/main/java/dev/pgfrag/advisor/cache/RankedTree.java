package dev.pgfrag.advisor.cache;

import dev.pgfrag.inspector.tree.BTree;
import dev.pgfrag.inspector.tree.Descent;
import dev.pgfrag.inspector.tree.PageKind;
import dev.pgfrag.inspector.tree.PageTable;
import dev.pgfrag.inspector.tree.Pass;
import dev.pgfrag.storage.page.BTreePage;
import dev.pgfrag.storage.page.CorruptPageException;
import java.io.IOException;
import java.util.Arrays;

/// The real tree with its live entries numbered, which ties the end of a descent to a rank. For one thread.
final class RankedTree {
    private static final int UNLINKED = -1;

    private final BTree tree;
    private final BTreePage page = new BTreePage();
    private final int[] positions;

    /// The leaves on which each item is one live entry, so that nothing needs counting.
    private final boolean[] plain;

    private final TreeOutline outline;
    private final long entries;

    RankedTree(BTree tree) throws IOException {
        this.tree = tree;
        positions = new int[tree.pages().blockCount()];
        Arrays.fill(positions, UNLINKED);
        plain = new boolean[positions.length];
        int[] counts = countLeaves();
        int[] leaves = new int[tree.leafCount()];
        long[] firstRanks = new long[leaves.length];
        long rank = 0;
        for (int position = 0; position < leaves.length; position++) {

            leaves[position] = tree.leaf(position);
            positions[leaves[position]] = position;
            firstRanks[position] = rank;
            rank += counts[leaves[position]];
        }
        entries = rank;
        outline = outline(leaves, firstRanks);
    }

    BTree tree() {
        return tree;
    }

    TreeOutline outline() {
        return outline;
    }

    long entries() {
        return entries;
    }

    /// The place in key order of the leaf where a descent ended.
    int position(Descent descent) throws CorruptPageException {
        int position = positions[descent.leaf()];
        if (position == UNLINKED) {
            throw new CorruptPageException(descent.leaf(), "a descent ends here, outside the chain of leaves");
        }
        return position;
    }

    /// How many live entries lie before the place that a descent found.
    long rank(Descent descent) throws IOException {
        long before = outline.firstRank(position(descent));
        tree.relation().read(descent.leaf(), page);
        return before + (plain[descent.leaf()] ? descent.item() - page.firstDataItem() : count(page, descent.item()));
    }

    /// The live entries of each leaf, by block.
    private int[] countLeaves() throws IOException {
        int[] counts = new int[positions.length];
        Pass.FIRST.run(tree.relation(), (first, end) -> {
            BTreePage leaf = new BTreePage();
            for (int block = first; block < end; block++) {
                if (tree.pages().kind(block) == PageKind.LEAF) {
                    counts[block] = count(tree.relation().read(block, leaf), leaf.itemCount() + 1);
                }
            }
        });
        return counts;
    }

    /// The live entries before item `end`. As in the forecast, those marked dead do not count.
    private int count(BTreePage leaf, int end) throws CorruptPageException {
        int count = 0;
        boolean simple = end > leaf.itemCount();
        for (int item = leaf.firstDataItem(); item < end; item++) {
            int tids = leaf.linePointer(item).isDead() ? 0 : leaf.tuple(item).tidCount();
            count += tids;
            simple &= tids == 1;
        }
        plain[leaf.block()] |= simple;
        return count;
    }

    /// Follows the downlinks from the fast root's level on, as no search starts higher.
    private TreeOutline outline(int[] leaves, long[] firstRanks) throws IOException {
        PageTable pages = tree.pages();
        int[] parents = new int[pages.blockCount()];
        byte[] levels = new byte[pages.blockCount()];
        for (int block = 1; block < parents.length; block++) {
            if (pages.kind(block) != PageKind.INTERNAL
                    || pages.level(block) > tree.meta().fastLevel()) {
                continue;
            }
            levels[block] = (byte) pages.level(block);
            tree.relation().read(block, page);
            for (int item = page.firstDataItem(); item <= page.itemCount(); item++) {
                int child = page.tuple(item).child();
                if (pages.contains(child) && pages.level(child) == levels[block] - 1) {
                    parents[child] = block;
                }
            }
        }
        // The right half of an unfinished split has no downlink yet, and is reached through the left half's.
        for (int position = 1; position < leaves.length; position++) {
            if (parents[leaves[position]] == TreeOutline.NO_PARENT) {
                parents[leaves[position]] = parents[leaves[position - 1]];
            }
        }
        return new TreeOutline(leaves, firstRanks, parents, levels);
    }
}
