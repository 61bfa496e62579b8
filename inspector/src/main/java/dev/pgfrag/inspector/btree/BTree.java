package dev.pgfrag.inspector.btree;

import dev.pgfrag.inspector.SeenPages;
import dev.pgfrag.inspector.outline.Outline;
import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.inspector.pass.OpenIndex;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.RefusedPageException;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.page.btree.BTreePage;
import dev.pgfrag.storage.page.btree.MetaPage;
import java.io.IOException;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// An open B-tree, as far as a pass learns it from the ends of its pages, in twelve bytes for each. It can be asked
/// once all pages have been [recorded][#record] and its links [followed][#followLinks].
public final class BTree extends SeenPages {

    // By block, and known for linked pages only.
    private final byte[] levels = new byte[blockCount()];
    private final short[] freeSpace = new short[blockCount()];
    private final int[] left = new int[blockCount()];
    private final int[] right = new int[blockCount()];

    private final int room = BTreePage.room(relation().blockSize());
    private MetaPage meta = MetaPage.LOST;
    private int orderedLeaves;
    private boolean whole;

    public BTree(OpenIndex open) {
        super(open);
    }

    /// Returns the type that the page is taken to have.
    public PageType record(BTreePage page, PageType claimed) {
        int block = page.block();
        PageType type = block == 0
                ? PageType.META
                : Verifier.isPossible(page, claimed, findings()) ? claimed : PageType.UNREADABLE;
        recordType(block, type);
        if (type.isLinked()) {
            levels[block] = (byte) page.level();
            freeSpace[block] = (short) page.freeSpace();
            left[block] = page.left();
            right[block] = page.right();
        }
        return type;
    }

    /// Checks the metapage and the sibling links, and puts the leaves in key order.
    public void followLinks() throws IOException {
        meta = readMeta(open());
        int[] chained = SiblingLinks.leavesInKeyOrder(this);
        whole = findings().isEmpty() && count(PageType.ZERO) == 0;
        int[] ordered = findings().isEmpty() ? chained : BrokenChain.leavesInKeyOrder(this);
        orderedLeaves = ordered.length;
        leaves = orderedLeaves == chained.length
                ? ordered
                : IntStream.concat(IntStream.of(ordered), IntStream.of(chained))
                        .distinct()
                        .toArray();
        if (hasMetaPage()) {
            if (checkRoot("root", meta.root(), meta.level()) && left(meta.root()) != BTreePage.NONE) {
                findings().disagree(0, meta.root(), "the root is block " + meta.root() + ", which has a left sibling");
            }
            checkRoot("fast root", meta.fastRoot(), meta.fastLevel());
        }
    }

    public boolean hasMetaPage() {
        return meta.version() != MetaPage.LOST.version();
    }

    /// All zero unless it [#hasMetaPage()].
    public MetaPage meta() {
        return meta;
    }

    /// Whether no page is unwritten, and all sibling links agree.
    public boolean isWhole() {
        return whole;
    }

    /// So many leaves are known to be in key order. Any others come after them.
    int orderedLeaves() {
        return orderedLeaves;
    }

    public int level(int block) {
        return levels[block];
    }

    public int freeSpace(int block) {
        return freeSpace[block];
    }

    @Override
    public double fill(int block) {
        return (double) (room - freeSpace[block]) / room;
    }

    public int left(int block) {
        return left[block];
    }

    public int right(int block) {
        return right[block];
    }

    /// Whether a later copy of a page says of the tree what the pass saw.
    public boolean isAsSeen(BTreePage page) {
        int block = page.block();
        if (block != 0) {
            return contains(block)
                    && page.type() == type(block)
                    && (!type(block).isLinked()
                            || (page.level() == level(block)
                                    && page.left() == left(block)
                                    && page.right() == right(block)));
        }
        try {
            return MetaPage.of(page).equals(meta);
        } catch (CorruptPageException _) {
            return !hasMetaPage();
        }
    }

    /// Says why a link cannot lead to `target` as a page of `level`, or gives null if it can.
    @Nullable
    String objection(int target, int level) {
        if (!contains(target)) {
            return "block " + Integer.toUnsignedString(target) + ", beyond the last block " + (blockCount() - 1);
        }
        if (!type(target).isLinked()) {
            return "block " + target + ", which is " + type(target).phrase();
        }
        return level(target) == level
                ? null
                : "block " + target + " on level " + level(target) + " instead of " + Integer.toUnsignedString(level);
    }

    /// All zero, and with a finding, if it cannot be read.
    public static MetaPage readMeta(OpenIndex open) throws IOException {
        Relation relation = open.relation();
        Findings findings = open.findings();
        if (relation.blockCount() == 0) {
            findings.disagree(0, 0, "the file is empty");
            return MetaPage.LOST;
        }
        BTreePage page = new BTreePage();
        try {
            return MetaPage.of(relation.read(0, page));
        } catch (CorruptPageException e) {
            if (e instanceof RefusedPageException || !page.isNew()) {
                findings.impossible(e);
            } else {
                findings.disagree(0, Math.min(1, relation.blockCount() - 1), e.problem());
            }
            return MetaPage.LOST;
        }
    }

    /// Whether the metapage names a page, and that is in the tree at this level.
    private boolean checkRoot(String role, int root, int level) {
        if (root == BTreePage.NONE) {
            if (leaves.length > 0) {
                findings().disagree(0, leaves[0], "the metapage names no " + role + ", yet the index has leaves");
            }
            return false;
        }

        String objection = objection(root, level);
        if (objection != null) {
            findings().disagree(0, root, "the " + role + " is " + objection);
        }
        return objection == null;
    }

    /// The index as it is, from the fast root's level down, since no search starts higher.
    ///
    /// @param entries the live entries of the leaf at a block
    public Outline outline(IntUnaryOperator entries) throws IOException {
        int[] parents = new int[blockCount()];
        byte[] searched = new byte[blockCount()];
        BTreePage page = new BTreePage();
        for (int block = 1; block < parents.length; block++) {
            if (type(block) == PageType.INTERNAL && level(block) <= meta.fastLevel()) {
                searched[block] = levels[block];
                for (int child : relation().read(block, page).children()) {
                    if (contains(child) && level(child) == level(block) - 1) {
                        parents[child] = block;
                    }
                }
            }
        }
        long[] firstRanks = new long[leaves.length + 1];
        for (int position = 0; position < leaves.length; position++) {
            int leaf = leaves[position];

            firstRanks[position + 1] = firstRanks[position] + entries.applyAsInt(leaf);
            // The right half of an unfinished split has no downlink yet, and is reached through the left half's.
            if (position > 0 && parents[leaf] == BTreePage.NONE) {
                parents[leaf] = parents[leaves[position - 1]];
            }
        }
        return new Outline(leaves, firstRanks, parents, searched);
    }
}
