package dev.pgfrag.inspector.btree.sample;

import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.page.btree.BTreePage;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// What [LeafOrder] needs to know beyond the sampled leaves themselves.
final class SampledOrder {
    /// A build or a split seldom puts more internal pages than this side by side.
    private static final int LONGEST_GAP = 3;

    private final Relation relation;

    /// The blocks that were read because a short link passes over them, and whether each is an internal page.
    private final Map<Integer, Boolean> internal = new HashMap<>();

    SampledOrder(Relation relation) {
        this.relation = relation;
    }

    int pagesRead() {
        return internal.size();
    }

    /// Whether only internal pages lie between a leaf and its right sibling, on whichever side that is.
    boolean isAdjacent(BTreePage leaf) {
        return firstObstacle(leaf) == Math.max(leaf.block(), leaf.right());
    }

    boolean hasLink(BTreePage leaf) {
        return leaf.right() != BTreePage.NONE && relation.contains(leaf.right());
    }

    /// Reads what [#isAdjacent] needs for these leaves.
    void lookBetween(List<SampledLeaf> leaves) throws IOException {
        for (int step = 0; step < LONGEST_GAP; step++) {
            int[] blocks = leaves.stream()
                    .map(SampledLeaf::page)
                    .filter(leaf -> hasLink(leaf) && Math.abs(leaf.right() - leaf.block()) <= LONGEST_GAP + 1)
                    .filter(leaf -> !isAdjacent(leaf))
                    .mapToInt(this::firstObstacle)
                    .filter(block -> relation.contains(block) && !internal.containsKey(block))
                    .distinct()
                    .sorted()
                    .toArray();
            for (BTreePage page : relation.fetchPages(blocks, BTreePage::new)) {
                internal.put(page.block(), page.type() == PageType.INTERNAL);
            }
        }
    }

    private int firstObstacle(BTreePage leaf) {
        int block = Math.min(leaf.block(), leaf.right()) + 1;
        while (internal.getOrDefault(block, false)) {
            block++;
        }
        return block;
    }
}
