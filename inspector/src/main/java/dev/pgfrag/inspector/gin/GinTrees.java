package dev.pgfrag.inspector.gin;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.inspector.method.Collector;
import dev.pgfrag.inspector.method.SeenPages;
import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.inspector.table.DeadRows;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageLinks;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.page.gin.GinMetaPage;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.MethodStats;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/// How the pages of a GIN index hang together, which is all that a pass keeps of them.
public final class GinTrees implements Collector {
    private final Index index;
    private final boolean forEntries;
    private final @Nullable DeadRows deadRows;
    private final int[] rights;

    /// By leaf of the entry tree, the roots of its keys' posting trees.
    private final int[][] roots;

    private volatile @Nullable GinMetaPage meta;
    private @Nullable SeenPages seen;

    /// @param forEntries whether the [#entries] will be asked for
    GinTrees(Index index, Relation relation, boolean forEntries, @Nullable DeadRows deadRows) {
        this.index = index;
        this.forEntries = forEntries;
        this.deadRows = deadRows;
        rights = new int[relation.blockCount()];
        roots = new int[rights.length][];
    }

    /// Of a valid index without damage.
    public GinEntries entries() throws IOException {
        return new GinEntries(index, requireNonNull(seen), rights, deadRows);
    }

    @Override
    public boolean readsPagesAgain() {
        return forEntries;
    }

    @Override
    public void take(Page page, PageType type) throws CorruptPageException {
        rights[page.block()] = PageLinks.right(page);
        if (type == PageType.META) {
            meta = GinMetaPage.of(page);
        } else if (type == PageType.LEAF) {
            roots[page.block()] = PageLinks.postingTrees(page).toArray();
        }
    }

    @Override
    public void finish(SeenPages pages, Findings findings) {
        seen = pages;
        GinMetaPage known = meta;
        if (known == null) {
            return;
        }
        TreeWalk walk = new TreeWalk(pages, rights, findings);
        walk.verifyPendingList(known);
        for (int leaf : walk.entryLeaves()) {
            for (int root : roots[leaf]) {
                walk.postingLeaves(leaf, root);
            }
        }
    }

    @Override
    public @Nullable MethodStats stats(SeenPages pages) {
        GinMetaPage known = meta;
        return known == null
                ? null
                : MethodStats.NONE
                        .with("version", known.version())
                        .with("pending_pages", known.pendingPages())
                        .with("pending_tuples", known.pendingTuples());
    }
}
