package dev.pgfrag.inspector.btree.reader;

import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.LeafOrder;
import dev.pgfrag.inspector.btree.BTree;
import dev.pgfrag.inspector.outline.Outline;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.btree.BTreePage;
import dev.pgfrag.storage.stats.IndexStats;
import java.util.Arrays;

/// Sums a tree up: its pages by kind, level and fill, and its links by direction.
final class Census {
    private final BTree tree;
    private final long[] levels = new long[Outline.MAX_LEVEL + 1];
    private long freeBytes;
    private long fragments;

    Census(BTree tree) {
        this.tree = tree;
        ServerVersion version = tree.index().version();
        for (int block = 1; block < tree.blockCount(); block++) {
            if (tree.type(block) == PageType.LEAF) {
                int right = tree.right(block);
                freeBytes += IndexStats.reportedFreeSpace(tree.freeSpace(block), version);
                fragments += right > BTreePage.NONE && right < block ? 1 : 0;
            }
            levels[tree.level(block)] += tree.type(block).hasItems() ? 1 : 0;
        }
    }

    /// With the findings that the tree has by now.
    Inspection inspection() {
        int height = levels.length;
        while (height > 0 && levels[height - 1] == 0) {
            height--;
        }
        Inspection.Shape shape =
                tree.shape(Arrays.stream(levels, 0, height).boxed().toList());
        return Inspection.of(
                tree.open(), tree.hasMetaPage(), shape.zeroPages(), stats(), order(), shape, null, null, tree.kinds());
    }

    private IndexStats stats() {
        long leaves = tree.count(PageType.LEAF);
        return new IndexStats(
                tree.meta().version(),
                tree.meta().level(),
                tree.relation().size(),
                Integer.toUnsignedLong(tree.meta().root()),
                // The server finds no flags on an all-zero page, and so takes it for an internal one.
                tree.count(PageType.INTERNAL) + tree.count(PageType.ZERO),
                leaves,
                tree.count(PageType.HALF_DEAD),
                tree.count(PageType.DELETED),
                IndexStats.density(freeBytes, leaves, tree.relation().blockSize()),
                IndexStats.percent(fragments, leaves));
    }

    private LeafOrder order() {
        long sequential = 0;
        long forward = 0;
        long backward = 0;
        long reverse = 0;
        long run = 0;
        long longest = 0;
        for (int position = 0; position < tree.leafCount(); position++) {
            int block = tree.leaf(position);
            int right = tree.right(block);
            longest = Math.max(longest, ++run);
            if (right == BTreePage.NONE || !tree.contains(right)) {
                run = 0;
            } else if (right <= block) {
                backward++;
                reverse += areAdjacent(right, block) ? 1 : 0;
                run = 0;
            } else if (areAdjacent(block, right)) {
                sequential++;
            } else {
                forward++;
                run = 0;
            }
        }
        return new LeafOrder(sequential, forward, backward, reverse, tree.leafCount() - sequential, longest);
    }

    private boolean areAdjacent(int low, int high) {
        int block = low + 1;
        while (block < high && tree.type(block) == PageType.INTERNAL) {
            block++;
        }
        return block == high;
    }
}
