package dev.pgfrag.inspector.btree;

import dev.pgfrag.inspector.outline.Outline;
import dev.pgfrag.inspector.pass.Doubt;
import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.inspector.pass.Pass;
import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.LinePointer;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.Values;
import dev.pgfrag.storage.page.btree.BTreePage;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;

/// The checks that have to read whole pages: checksums, line pointers, and the links from parents to children.
public final class Verifier {
    private final BTree tree;
    private final Findings findings;

    /// The page whose downlink leads to each block. Two parents of one child race for its slot, and either loses.
    private final AtomicIntegerArray parents;

    private Verifier(BTree tree) {
        this.tree = tree;
        this.findings = tree.findings();

        this.parents = new AtomicIntegerArray(tree.blockCount());
    }

    /// The links from parents to children, once each page has had [#verifyItems]. Adds to the tree's findings.
    public static void verify(BTree tree) throws IOException {
        Verifier verifier = new Verifier(tree);
        Pass.LAST.run(tree.relation(), verifier::verifyParents);
        // After any other finding, pages without a parent would only be its echo.
        if (tree.findings().isEmpty()) {
            verifier.findOrphans();
        }
    }

    /// Whether a page other than block 0 can be what it claims. Adds to `findings` if not.
    public static boolean isPossible(BTreePage page, PageType kind, Findings findings) {
        int block = page.block();
        if (kind == PageType.UNREADABLE && page.isWellFormed()) {
            findings.inconsistent(block, "the page changed while it was read");
        } else if (kind == PageType.UNREADABLE) {
            findings.badHeader(page);
        } else if (kind == PageType.META) {
            findings.impossible(block, "a second metapage");
        } else if (kind.isLinked() && !levelFits(page)) {
            String role = page.has(BTreePage.LEAF) ? "a leaf" : "an internal page";
            findings.inconsistent(
                    Doubt.Grounds.CONTENTS, block, role + " claims level " + Integer.toUnsignedString(page.level()));
        } else {
            return true;
        }
        return false;
    }

    private static boolean levelFits(BTreePage page) {
        int level = page.level();
        return page.has(BTreePage.LEAF) ? level == 0 : level > 0 && level <= Outline.MAX_LEVEL;
    }

    private void verifyParents(int first, int end) throws IOException {
        BTreePage page = new BTreePage();
        BitSet used = new BitSet();
        for (int block = first; block < end; block++) {
            try {
                if (tree.type(block) == PageType.INTERNAL
                        && hasSoundItems(tree.relation().read(block, page), used)) {
                    verifyDownlinks(page);
                }
            } catch (CorruptPageException e) {
                findings.inconsistent(Doubt.Grounds.TREE, e);
            }
        }
    }

    /// The pass has reported those that are not.
    private static boolean hasSoundItems(BTreePage page, BitSet used) {
        try {
            verifyItems(page, used);
            return true;
        } catch (CorruptPageException _) {
            return false;
        }
    }

    /// @param used is overwritten
    public static void verifyItems(BTreePage page, BitSet used) throws CorruptPageException {
        int block = page.block();
        page.requireWholeLinePointers();
        if (page.itemCount() < page.firstDataItem() - (page.has(BTreePage.LEAF) ? 1 : 0)) {
            throw new CorruptPageException(block, "the page lacks its high key or its first downlink");
        }
        used.clear();
        for (int item = 1; item <= page.itemCount(); item++) {
            LinePointer pointer = page.linePointer(item);
            if (pointer.state() != LinePointer.NORMAL && !pointer.isDead()) {
                throw new CorruptPageException(block, "line pointer " + item + " is unused or a redirect");
            }
            // Tuples are aligned, so one bit stands for eight bytes.
            int from = page.tuple(item).offset() / 8;
            int to = from + Math.ceilDiv(pointer.length(), 8);
            int taken = used.nextSetBit(from);
            if (taken >= 0 && taken < to) {
                throw new CorruptPageException(block, "tuple " + item + " overlaps another");
            }
            used.set(from, to);
        }
    }

    /// Whether each value of a leaf's entries ends within its tuple. It follows [#verifyItems].
    public static void verifyValues(BTreePage leaf, List<Column> columns) throws CorruptPageException {
        for (int item = leaf.firstDataItem(); item <= leaf.itemCount(); item++) {
            Values values = new Values(leaf.tuple(item));
            for (Column column : columns) {
                values.next(column.layout());
            }
        }
    }

    private void verifyDownlinks(BTreePage page) throws IOException {
        int block = page.block();
        int previous = BTreePage.NONE;
        for (int item = page.firstDataItem(); item <= page.itemCount(); item++) {
            int child = page.tuple(item).child();
            if (tree.contains(child) && tree.type(child) == PageType.UNREADABLE) {
                previous = BTreePage.NONE;
                continue;
            }
            String objection = tree.objection(child, tree.level(block) - 1);
            if (objection != null) {
                throw new CorruptPageException(block, "downlink " + item + " leads to " + objection);
            }
            if (!parents.compareAndSet(child, BTreePage.NONE, block)) {
                findings.inconsistent(child, "more than one downlink leads here");
            }
            if (previous != BTreePage.NONE && !follows(previous, child)) {
                throw new CorruptPageException(
                        block, "downlink " + item + " leads to block " + child + ", which does not follow " + previous);
            }
            previous = child;
        }
    }

    /// Whether only pages that may lack a downlink lie between two children.
    private boolean follows(int previous, int child) throws IOException {
        int block = tree.right(previous);
        for (int steps = 0; block != child; steps++, block = tree.right(block)) {
            if (steps == tree.blockCount()
                    || tree.objection(block, tree.level(child)) != null
                    || !mayLackDownlink(block)) {
                return false;
            }
        }
        return true;
    }

    private void findOrphans() throws IOException {
        for (int block = 1; block < tree.blockCount(); block++) {
            if (tree.type(block).isLinked()
                    && parents.get(block) == BTreePage.NONE
                    && block != tree.meta().root()
                    && !mayLackDownlink(block)) {
                findings.inconsistent(block, "no downlink leads to this page");
            }
        }
    }

    /// True for the right half of an unfinished split, and for the top of a branch that VACUUM has begun to delete,
    /// which ends in a half-dead leaf.
    private boolean mayLackDownlink(int block) throws IOException {
        BTreePage page = new BTreePage();
        int left = tree.left(block);
        if (left != BTreePage.NONE
                && tree.contains(left)
                && tree.relation().peek(left, page).has(BTreePage.INCOMPLETE_SPLIT)) {
            return true;
        }
        int below = block;
        while (tree.type(below) == PageType.INTERNAL) {
            tree.relation().read(below, page);
            int child = page.tuple(page.firstDataItem()).child();
            if (tree.objection(child, tree.level(below) - 1) != null) {
                return false;
            }
            below = child;
        }
        return tree.type(below) == PageType.HALF_DEAD;
    }
}
