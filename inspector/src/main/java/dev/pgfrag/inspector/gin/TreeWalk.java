package dev.pgfrag.inspector.gin;

import dev.pgfrag.inspector.method.WholePages;
import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.gin.GinMetaPage;
import dev.pgfrag.storage.page.gin.GinPage;
import java.util.BitSet;
import java.util.Set;
import java.util.stream.IntStream;

/// Follows the links that a pass has seen in a GIN index, on one thread. It takes no page twice, so every walk ends.
///
/// A level is found by the downlinks to it and by its right links, each of which makes up for the other: a split may
/// not have reached the parent, and a running server may not have written the sibling. A page that nothing leads to
/// is no damage, since a crash can leave one.
final class TreeWalk {
    static final Set<PageType> ENTRY_TREE = Set.of(PageType.INTERNAL, PageType.LEAF);
    static final Set<PageType> POSTING_TREE = Set.of(PageType.POSTING_INTERNAL, PageType.POSTING_LEAF);

    private final WholePages pages;
    private final int[] rights;
    private final Findings findings;
    private final BitSet taken = new BitSet();

    /// @param rights the right link of each block
    TreeWalk(WholePages pages, int[] rights, Findings findings) {
        this.pages = pages;
        this.rights = rights;
        this.findings = findings;
    }

    /// In key order.
    int[] entryLeaves() {
        return leaves(ENTRY_TREE, 0, "the place of the root", GinPage.ROOT);
    }

    /// In the order of their rows.
    ///
    /// @param from the leaf of the entry tree that names the root
    int[] postingLeaves(int from, int root) {
        return leaves(POSTING_TREE, from, "a key", root);
    }

    void verifyPendingList(GinMetaPage meta) {
        int last = 0;
        long count = 0;
        for (int block = meta.head(); block != Page.NO_BLOCK; block = rights[block]) {
            if (!take(last, "the pending list", block, Set.of(PageType.PENDING))) {
                return;
            }
            last = block;
            count++;
        }
        if (count != meta.pendingPages() || (count > 0 && last != meta.tail())) {
            findings.inconsistent(
                    0,
                    "it counts " + meta.pendingPages() + " pending pages up to block " + meta.tail()
                            + ", but the list has " + count + " up to block " + last);
        }
    }

    private int[] leaves(Set<PageType> tree, int from, String link, int root) {
        int[] level = take(from, link, root, tree) ? withSiblings(new int[] {root}) : new int[0];
        while (level.length > 0 && !pages.type(level[0]).holdsRecords()) {
            level = withSiblings(children(tree, level));
        }
        return level;
    }

    /// Pages do not state their level, so the first child decides whether they are all leaves. Where a downlink leads
    /// out of the tree, the pass has said so.
    private int[] children(Set<PageType> tree, int[] parents) {
        IntStream.Builder children = IntStream.builder();
        PageType first = null;
        for (int parent : parents) {
            for (int child : pages.links(parent)) {
                if (!pages.contains(child) || !tree.contains(pages.type(child))) {
                    continue;
                }
                first = first == null ? pages.type(child) : first;
                if (pages.type(child) != first) {
                    findings.inconsistent(parent, "a downlink leads to block " + child + ", which is of another level");
                } else if (take(parent, "a downlink", child, tree)) {
                    children.add(child);
                }
            }
        }
        return children.build().toArray();
    }

    private int[] withSiblings(int[] linked) {
        IntStream.Builder level = IntStream.builder();
        for (int n = 0; n < linked.length; n++) {
            int next = n + 1 < linked.length ? linked[n + 1] : Page.NO_BLOCK;
            int block = linked[n];
            level.add(block);
            while (rights[block] != next) {
                if (rights[block] == Page.NO_BLOCK) {
                    findings.inconsistent(block, "it has no right link, though block " + next + " follows it");
                    break;
                }
                if (!take(block, "the right link", rights[block], Set.of(pages.type(block)))) {
                    break;
                }
                block = rights[block];
                level.add(block);
            }
        }
        return level.build().toArray();
    }

    /// That a page has been taken before rests on other pages too, so these two alone cannot prove it wrong.
    private boolean take(int from, String link, int block, Set<PageType> expected) {
        if (!pages.expect(from, link, block, expected, findings)) {
            return false;
        }
        if (taken.get(block)) {
            findings.inconsistent(from, link + " leads to block " + block + ", which has its place elsewhere");
            return false;
        }
        taken.set(block);
        return true;
    }
}
