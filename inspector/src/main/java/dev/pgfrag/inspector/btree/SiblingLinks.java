package dev.pgfrag.inspector.btree;

import dev.pgfrag.inspector.outline.Outline;
import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.btree.BTreePage;
import java.util.BitSet;

/// Checks that each level of the tree is one doubly linked list, and puts the leaves in key order by it.
final class SiblingLinks {
    private final BTree tree;
    private final Findings findings;
    private final boolean cutShort;
    private final BitSet visited;
    private final int[] leaves;
    private int leavesFound;
    private int linkedPages;

    private SiblingLinks(BTree tree) {
        this.tree = tree;
        findings = tree.findings();
        cutShort = !tree.relation().flaws().isEmpty();
        visited = new BitSet(tree.blockCount());
        leaves = new int[(int) tree.count(PageType.LEAF)];
    }

    /// Every live leaf once. Where the chain is broken, its pieces follow one another in block order.
    static int[] leavesInKeyOrder(BTree tree) {
        SiblingLinks links = new SiblingLinks(tree);
        links.walkLevels();
        if (links.visited.cardinality() < links.linkedPages) {
            links.walkRemains();
        }
        return links.leaves;
    }

    private void walkLevels() {
        int[] leftmost = new int[Outline.MAX_LEVEL + 1];
        for (int block = 1; block < tree.blockCount(); block++) {
            if (!tree.type(block).isLinked()) {
                continue;
            }
            linkedPages++;
            check(block, true);
            check(block, false);
            int level = tree.level(block);
            if (tree.left(block) == BTreePage.NONE) {
                if (leftmost[level] == BTreePage.NONE) {
                    leftmost[level] = block;
                } else {
                    findings.disagree(
                            block,
                            leftmost[level],
                            "it starts level " + level + ", and so does block " + leftmost[level]);
                }
            }
        }
        for (int start : leftmost) {
            walk(start);
        }
    }

    private void check(int block, boolean rightwards) {
        String side = rightwards ? "right" : "left";
        int sibling = rightwards ? tree.right(block) : tree.left(block);
        // An unreadable page or a lost segment has been reported for itself, and its echoes would bury that.
        if (sibling == BTreePage.NONE
                || (tree.contains(sibling) ? tree.type(sibling) == PageType.UNREADABLE : cutShort)) {
            return;
        }
        String objection = tree.objection(sibling, tree.level(block));
        if (objection != null) {
            findings.disagree(block, sibling, "the " + side + " link leads to " + objection);
            return;
        }
        int back = rightwards ? tree.left(sibling) : tree.right(sibling);
        if (back != block) {
            findings.disagree(
                    block,
                    sibling,
                    "the " + side + " link leads to block " + sibling + ", which links back to "
                            + (back == BTreePage.NONE ? "nothing" : "block " + Integer.toUnsignedString(back)));
        }
    }

    /// Takes the pieces of broken chains from their starts, and then what is left, which can only be rings.
    private void walkRemains() {
        for (int block = 1; block < tree.blockCount(); block++) {
            if (isUnvisited(block) && !leadsTo(tree.left(block), block)) {
                walk(block);
            }
        }
        for (int block = 1; block < tree.blockCount(); block++) {
            walk(block);
        }
    }

    private void walk(int start) {
        int last = BTreePage.NONE;
        for (int block = start; isUnvisited(block); block = tree.right(block)) {
            if (last != BTreePage.NONE && tree.level(block) != tree.level(last)) {
                return;
            }
            visited.set(block);
            if (tree.type(block) == PageType.LEAF) {
                leaves[leavesFound++] = block;
            }
            last = block;
        }
        if (last != BTreePage.NONE && tree.right(last) != BTreePage.NONE && reaches(start, tree.right(last), last)) {
            findings.inconsistent(last, "the right link closes a cycle at block " + tree.right(last));
        }
    }

    /// Whether the walk that went from `start` to `last` passed `target`.
    private boolean reaches(int start, int target, int last) {
        int block = start;
        while (block != target && block != last) {
            block = tree.right(block);
        }
        return block == target;
    }

    private boolean leadsTo(int block, int target) {
        return isUnvisited(block) && tree.right(block) == target;
    }

    private boolean isUnvisited(int block) {
        return tree.contains(block) && tree.type(block).isLinked() && !visited.get(block);
    }
}
