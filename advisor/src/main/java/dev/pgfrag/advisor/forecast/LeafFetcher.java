package dev.pgfrag.advisor.forecast;

import dev.pgfrag.inspector.survey.Workers;
import dev.pgfrag.inspector.tree.BTree;
import dev.pgfrag.storage.page.BTreePage;
import dev.pgfrag.storage.page.CacheHints;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntPredicate;

/// Keeps a walk in key order from paying a seek for each leaf of an index that is larger than the cache. It fetches
/// as many of the coming leaves as there is room for, in physical order, and lets the ones before them go.
final class LeafFetcher {
    private static final int LEAVES_PER_TASK = 512;

    private final BTree tree;
    private final CacheHints hints;
    private final IntPredicate needed;

    /// The first position in key order that has not been fetched.
    private int end;

    /// @param needed whether the walk will read a block at all
    LeafFetcher(BTree tree, IntPredicate needed) throws IOException {
        this.tree = tree;
        this.hints = tree.relation().hints();
        this.needed = needed;
        this.end = tree.relation().blockCount() > hints.room() ? 0 : tree.leafCount();
    }

    void advanceTo(int position) throws IOException {
        if (position < end) {
            return;
        }
        hints.doneWith(0, tree.relation().blockCount());
        BitSet wanted = new BitSet();
        for (int count = 0; end < tree.leafCount() && count < hints.room(); end++) {
            if (needed.test(tree.leaf(end))) {
                wanted.set(tree.leaf(end));
                count++;
            }
        }
        int[] blocks = wanted.stream().toArray();
        Workers.run(Math.ceilDiv(blocks.length, LEAVES_PER_TASK), Workers.CORES, task -> {
            int from = task * LEAVES_PER_TASK;
            fetch(Arrays.copyOfRange(blocks, from, Math.min(blocks.length, from + LEAVES_PER_TASK)));
        });
    }

    private void fetch(int[] blocks) throws IOException {
        hints.willRead(blocks);
        BTreePage page = new BTreePage();
        for (int block : blocks) {
            tree.relation().peek(block, page);
        }
    }
}
