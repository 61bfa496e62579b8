package dev.pgfrag.inspector.btree.reader;

import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.Inspection.Shape;
import dev.pgfrag.inspector.LeafOrder;
import dev.pgfrag.inspector.btree.BTree;
import dev.pgfrag.inspector.btree.PageTable;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.btree.BTreePage;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.IndexStats;
import java.util.Arrays;
import java.util.List;

/// Counts a tree's pages by kind, level and fill, and its links by direction.
final class Census {
    private final BTree tree;
    private final ServerVersion version;
    private final long[] levels = new long[PageTable.MAX_LEVEL + 1];
    private final long[] fill = new long[100 / Shape.FILL_STEP];
    private long leaves;
    private long internal;
    private long halfDead;
    private long deleted;
    private long zero;
    private long unreadable;
    private long freeBytes;
    private long fragments;

    private Census(BTree tree, ServerVersion version) {
        this.tree = tree;
        this.version = version;
        PageTable pages = tree.pages();

        for (int block = 1; block < pages.blockCount(); block++) {
            switch (pages.kind(block)) {
                case LEAF -> countLeaf(pages, block);
                case INTERNAL -> {
                    internal++;
                    levels[pages.level(block)]++;
                }
                case HALF_DEAD -> halfDead++;
                case DELETED -> deleted++;
                case ZERO -> zero++;
                default -> unreadable++;
            }
        }
    }

    /// Sums up a tree, with the findings that it has by now.
    static Inspection of(Index index, BTree tree) {
        int blockSize = tree.relation().blockSize();
        int blocks = tree.pages().blockCount();
        if (index.is(Trait.INVALID) && !tree.hasMetaPage()) {
            return Inspection.ofSize((long) blocks * blockSize, blockSize, null);
        }
        Census census = new Census(tree, index.version());
        return Inspection.of(index, census.stats(), leafOrder(tree), census.shape(), tree.findings(), blockSize, null)
                .with(tree.kinds());
    }

    private IndexStats stats() {
        int blockSize = tree.relation().blockSize();
        return new IndexStats(
                tree.meta().version(),
                tree.meta().level(),
                (long) tree.pages().blockCount() * blockSize,
                Integer.toUnsignedLong(tree.meta().root()),
                // The server finds no flags on an all-zero page, and so takes it for an internal one.
                internal + zero,
                leaves,
                halfDead,
                deleted,
                IndexStats.density(freeBytes, leaves, blockSize),
                IndexStats.percent(fragments, leaves));
    }

    private Shape shape() {
        int height = levels.length;
        while (height > 0 && levels[height - 1] == 0) {
            height--;
        }
        return new Shape(boxed(levels, height), boxed(fill, fill.length), zero, unreadable);
    }

    private void countLeaf(PageTable pages, int block) {
        int gap = pages.freeSpace(block);
        int right = pages.right(block);
        leaves++;
        levels[0]++;
        freeBytes += IndexStats.reportedFreeSpace(gap, version);
        fill[Shape.fillStep(gap, BTreePage.room(tree.relation().blockSize()))]++;
        fragments += right > BTreePage.NONE && right < block ? 1 : 0;
    }

    private static List<Long> boxed(long[] counts, int length) {
        return Arrays.stream(counts, 0, length).boxed().toList();
    }

    private static LeafOrder leafOrder(BTree tree) {
        PageTable pages = tree.pages();
        long sequential = 0;
        long forward = 0;
        long backward = 0;
        long reverse = 0;

        long run = 0;
        long longest = 0;
        for (int position = 0; position < tree.leafCount(); position++) {
            int block = tree.leaf(position);
            int right = pages.right(block);
            longest = Math.max(longest, ++run);
            if (right == BTreePage.NONE || !pages.contains(right)) {
                run = 0;
            } else if (right <= block) {
                backward++;
                reverse += adjacent(pages, right, block) ? 1 : 0;

                run = 0;
            } else if (adjacent(pages, block, right)) {
                sequential++;
            } else {
                forward++;
                run = 0;
            }
        }
        return new LeafOrder(sequential, forward, backward, reverse, tree.leafCount() - sequential, longest);
    }

    private static boolean adjacent(PageTable pages, int low, int high) {
        int block = low + 1;
        while (block < high && pages.kind(block) == PageType.INTERNAL) {
            block++;
        }
        return block == high;
    }
}
