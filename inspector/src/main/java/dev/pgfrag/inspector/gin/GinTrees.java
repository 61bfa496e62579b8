package dev.pgfrag.inspector.gin;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.inspector.method.Collector;
import dev.pgfrag.inspector.method.Items;
import dev.pgfrag.inspector.method.SearchPaths;
import dev.pgfrag.inspector.method.WholePages;
import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.inspector.table.DeadRows;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.page.gin.GinMetaPage;
import dev.pgfrag.storage.page.gin.GinPage;
import dev.pgfrag.storage.page.gin.GinTuple;
import dev.pgfrag.storage.stats.MethodStats;
import java.io.IOException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// How the pages of a GIN index hang together, which is all that a pass keeps of them.
public final class GinTrees implements Collector {
    private final @Nullable DeadRows deadRows;
    private final int[] rights;

    /// By leaf of the entry tree, the roots of its keys' posting trees.
    private final int[][] roots;

    private volatile @Nullable GinMetaPage meta;
    private @Nullable WholePages seen;

    GinTrees(Relation relation, @Nullable DeadRows deadRows) {
        this.deadRows = deadRows;
        rights = new int[relation.blockCount()];
        roots = new int[rights.length][];
    }

    /// Of a valid index without damage.
    public GinEntries entries() throws IOException {
        return new GinEntries(requireNonNull(seen), rights, deadRows);
    }

    @Override
    public boolean readsPagesAgain() {
        return true;
    }

    @Override
    public void take(Page page, PageType type) throws CorruptPageException {
        rights[page.block()] = GinPage.right(page);
        if (type == PageType.META) {
            meta = GinMetaPage.of(page);
        } else if (type == PageType.LEAF) {
            roots[page.block()] = Items.offsets(page)
                    .mapToObj(at -> new GinTuple(page, at))
                    .filter(GinTuple::hasPostingTree)
                    .mapToInt(GinTuple::link)
                    .toArray();
        }
    }

    @Override
    public void finish(WholePages pages, Findings findings) {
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

    /// A leaf stands once for its ordinary keys, and once more before the posting tree of each other key.
    @Override
    public void trace(WholePages pages, SearchPaths paths) {
        GinMetaPage known = meta;
        traceChain(paths, known == null ? Page.NO_BLOCK : known.head(), PageType.PENDING);
        paths.descend(GinPage.ROOT, leaf -> {
            if (pages.type(leaf) != PageType.LEAF) {
                return;
            }
            if (pages.items(leaf) > roots[leaf].length) {
                paths.add(leaf, pages.items(leaf) - roots[leaf].length);
            }
            for (int root : roots[leaf]) {
                paths.add(leaf, 1);
                int below = root;
                while (paths.visit(below, PageType.POSTING_INTERNAL)) {
                    paths.add(below, 0);
                    below = IntStream.of(pages.links(below)).findFirst().orElse(Page.NO_BLOCK);
                }
                traceChain(paths, below, PageType.POSTING_LEAF);
            }
        });
    }

    private void traceChain(SearchPaths paths, int first, PageType type) {
        for (int block = first; paths.visit(block, type); block = rights[block]) {
            paths.add(block, 0);
        }
    }

    @Override
    public @Nullable MethodStats stats(WholePages pages) {
        GinMetaPage known = meta;
        return known == null
                ? null
                : MethodStats.NONE
                        .with("version", known.version())
                        .with("pending_pages", known.pendingPages())
                        .with("pending_tuples", known.pendingTuples());
    }
}
