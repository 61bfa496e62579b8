package dev.pgfrag.inspector.btree;

import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.key.KeyPart;
import dev.pgfrag.storage.key.KeyPrefix;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.page.btree.BTreePage;
import dev.pgfrag.storage.page.btree.MetaPage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// Single steps from one page of a B-tree to another. A step that cannot be taken throws with the reason.
public record Walk(Relation relation) {

    /// Where a key is, or would go.
    ///
    /// @param blocks the pages visited, the leaf last
    /// @param item the first item that is not before the key; 0 if all are
    public record Search(List<Integer> blocks, int item, boolean found) {}

    public int root() throws IOException {
        return linked(0, meta().root());
    }

    public int right(int block) throws IOException {
        return sibling(block, read(block).right(), "last");
    }

    public int left(int block) throws IOException {
        return sibling(block, read(block).left(), "first");
    }

    /// Follows the downlink of an item. Item 1 is the first downlink also where it is really the high key.
    public int child(int block, int item) throws IOException {
        BTreePage page = inTree(block);
        if (page.has(BTreePage.LEAF)) {
            throw new ReadException("block " + block + " is a leaf; its items point to table rows");
        }
        if (item > page.itemCount()) {
            throw new ReadException(
                    "block " + block + " has downlinks in items " + page.firstDataItem() + " to " + page.itemCount());
        }
        return linked(block, page.tuple(Math.max(item, page.firstDataItem())).child());
    }

    /// No page names its parent, so this looks along the level above for the downlink.
    public int parent(int block) throws IOException {
        int level = inTree(block).level();
        int above = root();
        if (above == block) {
            throw new ReadException("block " + block + " is the root");
        }
        for (int steps = 0; above != BTreePage.NONE; steps++) {
            checkProgress(above, steps);
            BTreePage page = read(above);
            boolean live = !page.has(BTreePage.DELETED | BTreePage.HALF_DEAD | BTreePage.LEAF);
            if (live
                    && page.level() == level + 1
                    && IntStream.of(page.children()).anyMatch(child -> child == block)) {
                return above;
            }
            above = live && page.level() > level + 1 ? child(above, 1) : page.right();
        }
        throw new ReadException("no page has a downlink to block " + block
                + "; it is half-dead, or the right half of a split that was never finished");
    }

    public Search find(KeyPart first) throws IOException {
        KeyPrefix key = KeyPrefix.of(first);
        Descent descent = Descent.toFirst(relation, meta(), key);
        if (descent.isEmpty()) {
            throw new CorruptPageException(0, "the metapage names a root, but no fast root");
        }

        List<Integer> blocks = new ArrayList<>(descent.blocks());
        BTreePage leaf = read(descent.leaf());
        int item = descent.item();
        while (item > leaf.itemCount() || leaf.has(BTreePage.DELETED | BTreePage.HALF_DEAD)) {
            if (leaf.right() == BTreePage.NONE) {
                return new Search(blocks, 0, false);
            }
            checkProgress(leaf.block(), blocks.size());
            blocks.add(linked(leaf.block(), leaf.right()));
            leaf = read(blocks.getLast());
            item = leaf.firstDataItem();
        }
        return new Search(blocks, item, key.compareTo(leaf.tuple(item), false) == 0);
    }

    /// Fails where it names no root.
    public MetaPage meta() throws IOException {
        if (relation.blockCount() > 0) {
            MetaPage meta = MetaPage.of(relation.read(0, new BTreePage()));
            if (meta.root() != BTreePage.NONE) {
                return meta;
            }
        }
        throw new ReadException("the index has never had an entry, so it has no root");
    }

    private int sibling(int block, int link, String end) throws IOException {
        if (link == BTreePage.NONE) {
            throw new ReadException("block " + block + " is the " + end + " page of its level");
        }
        return linked(block, link);
    }

    private int linked(int from, int to) throws CorruptPageException {
        if (to == BTreePage.NONE || !relation.contains(to)) {
            throw Descent.badLink(from, to);
        }
        return to;
    }

    private BTreePage inTree(int block) throws IOException {
        BTreePage page = read(block);
        if (page.has(BTreePage.DELETED)) {
            throw new ReadException("block " + block + " is deleted, and no longer in the tree");
        }
        return page;
    }

    private BTreePage read(int block) throws IOException {
        if (!relation.contains(block)) {
            throw new ReadException("block " + Integer.toUnsignedString(block) + " is past the end of the index");
        }
        BTreePage page = relation.read(block, new BTreePage());
        if (!page.isWellFormed() || page.has(BTreePage.META)) {
            throw new ReadException("block " + block + " is no page of the tree");
        }
        return page;
    }

    private void checkProgress(int block, int steps) throws IOException {
        Workers.checkInterrupt();
        if (steps > relation.blockCount()) {
            throw new CorruptPageException(block, "the links run in a cycle");
        }
    }
}
