package dev.pgfrag.inspector.btree.age;

import dev.pgfrag.inspector.btree.BTree;
import dev.pgfrag.inspector.btree.sample.PageSample;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.page.btree.BTreePage;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/// Chooses stretches of neighbouring leaves, evenly spread from the first leaf to the last. Each way gives their
/// blocks in key order.
public final class Stretches {
    private static final int STRETCHES = 64;
    private static final int MOST_LEAVES = 2048;
    /// Of one level, where the tree has not been read.
    private static final int MOST_INTERNAL_PAGES = 128;

    private Stretches() {}

    /// About how many leaves hold so many entries.
    public static int leavesFor(int entries, long allLeaves, double allEntries) {
        return (int) Math.min(MOST_LEAVES, entries / allEntries * allLeaves + 1);
    }

    /// @param allEntries in all leaves, dead ones included
    /// @param entries about how many the chosen leaves are to hold
    public static int[] of(BTree tree, long allEntries, int entries) {
        return places(tree.leafCount(), leavesFor(entries, tree.leafCount(), (double) Math.max(1, allEntries)))
                .map(tree::leaf)
                .toArray();
    }

    /// By way of the downlinks. A page that is not what its parent promised has changed meanwhile, and is passed over.
    public static int[] of(PageSample sample, int leaves) throws IOException {
        Relation relation = sample.relation();
        int[] blocks = IntStream.of(sample.meta().fastRoot())
                .filter(root -> root != BTreePage.NONE && relation.contains(root))
                .toArray();
        for (int level = sample.meta().fastLevel(); level > 0 && blocks.length > 0; level--) {
            IntStream.Builder children = IntStream.builder();
            int[] parents = pick(blocks, spread(blocks.length, Math.min(blocks.length, MOST_INTERNAL_PAGES), 1));
            for (BTreePage page : fetch(relation, parents)) {
                if (page.isWellFormed() && !page.has(BTreePage.DELETED) && page.level() == level) {
                    for (int item = page.firstDataItem(); item <= page.itemCount(); item++) {
                        children.add(page.tuple(item).child());
                    }
                }
            }
            blocks = children.build().filter(relation::contains).distinct().toArray();
        }
        return pick(blocks, places(blocks.length, leaves));
    }

    /// The pages of these blocks, in the order given.
    static List<BTreePage> fetch(Relation relation, int[] blocks) throws IOException {
        int[] sorted = IntStream.of(blocks).sorted().toArray();
        List<BTreePage> pages = relation.fetchPages(sorted, BTreePage::new);
        return IntStream.of(blocks)
                .mapToObj(block -> pages.get(Arrays.binarySearch(sorted, block)))
                .toList();
    }

    private static int[] pick(int[] blocks, IntStream places) {
        return places.map(place -> blocks[place]).toArray();
    }

    private static IntStream places(int leaves, int wanted) {
        int length = Math.max(2, wanted / STRETCHES);
        return leaves <= Math.max(wanted, 2 * length)
                ? IntStream.range(0, leaves)
                : spread(leaves, Math.max(2, wanted / length), length);
    }

    private static IntStream spread(int all, int count, int length) {
        return IntStream.range(0, count)
                .map(n -> (int) ((long) n * (all - length) / Math.max(1, count - 1)))
                .flatMap(first -> IntStream.range(first, first + length))
                .distinct();
    }
}
