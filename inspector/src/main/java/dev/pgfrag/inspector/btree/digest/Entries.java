package dev.pgfrag.inspector.btree.digest;

import dev.pgfrag.inspector.btree.BTree;
import dev.pgfrag.inspector.btree.Descent;
import dev.pgfrag.inspector.outline.Outline;
import dev.pgfrag.inspector.table.DeadRows;
import dev.pgfrag.inspector.table.TableSample;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.Tid;
import dev.pgfrag.storage.page.btree.BTreePage;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// The live entries of a sound B-tree, while its pages are open. For one thread.
public final class Entries {
    private static final int UNLINKED = -1;

    private final BTree tree;
    private final LeafDigests digests;
    private final BTreePage page = new BTreePage();
    private @Nullable Outline outline;
    private int @Nullable [] positions;

    public Entries(BTree tree, LeafDigests digests) {
        this.tree = tree;
        this.digests = digests;
    }

    public BTree tree() {
        return tree;
    }

    public EntryTotals totals() {
        return digests.totals();
    }

    /// Those whose entries were left out. Null if the table was not read.
    public @Nullable DeadRows deadRows() {
        return digests.deadRows;
    }

    /// The share of them that is dead, although a sample of the table has not seen their rows.
    public TableSample.Share unseenDeaths() {
        return digests.unseenDeaths();
    }

    /// Hands them all over in key order, and reads no page for it.
    public void play(EntryRuns runs) throws IOException {
        digests.play(tree, runs);
    }

    public Outline outline() throws IOException {
        if (outline == null) {
            outline = tree.outline(digests::entries);
        }
        return outline;
    }

    /// The place in key order of the leaf where a descent ended.
    public int position(Descent descent) throws CorruptPageException {
        if (positions == null) {
            positions = new int[tree.blockCount()];
            Arrays.fill(positions, UNLINKED);
            for (int position = 0; position < tree.leafCount(); position++) {
                positions[tree.leaf(position)] = position;
            }
        }
        if (descent.isEmpty() || positions[descent.leaf()] == UNLINKED) {
            throw new CorruptPageException(
                    descent.isEmpty() ? 0 : descent.leaf(), "a descent ends here, outside the chain of leaves");
        }
        return positions[descent.leaf()];
    }

    /// Whether the `n`th TID of a leaf's tuple is one of them, provided that the tuple is not marked dead.
    public boolean isLive(IndexTuple tuple, int n) throws CorruptPageException {
        DeadRows dead = deadRows();
        Tid tid = tuple.tid(n);
        return dead == null || !dead.contains(tid.block(), tid.item());
    }

    /// How many lie before the place that a descent found.
    public long rank(Descent descent) throws IOException {
        long rank = outline().firstRank(position(descent));
        tree.relation().read(descent.leaf(), page);
        for (int item = page.firstDataItem(); item < descent.item(); item++) {
            if (!page.linePointer(item).isDead()) {
                IndexTuple tuple = page.tuple(item);
                for (int n = 0; n < tuple.tidCount(); n++) {
                    rank += isLive(tuple, n) ? 1 : 0;
                }
            }
        }
        return rank;
    }
}
