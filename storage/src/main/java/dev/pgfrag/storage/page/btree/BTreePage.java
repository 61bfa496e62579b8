package dev.pgfrag.storage.page.btree;

import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.LinePointer;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageType;

/// A B-tree page: sibling links, level and flags in the special space, and index tuples as its items.
public final class BTreePage extends Page {
    public static final int SPECIAL_SIZE = 16;

    /// P_NONE: no sibling on that side. Block 0 is the metapage, so it is nobody's neighbour.
    public static final int NONE = 0;

    public static final int LEAF = 0x01;
    public static final int ROOT = 0x02;
    public static final int DELETED = 0x04;
    public static final int META = 0x08;
    public static final int HALF_DEAD = 0x10;
    public static final int INCOMPLETE_SPLIT = 0x80;
    public static final int HAS_FULLXID = 0x100;

    // BTPageOpaqueData, counted back from the end of the page
    private static final int BTPO_PREV = 16;
    private static final int BTPO_NEXT = 12;
    private static final int BTPO_LEVEL = 8;
    private static final int BTPO_FLAGS = 4;
    private static final int BTPO_CYCLEID = 2;

    /// The bytes that items and their line pointers can take.
    public static int room(int blockSize) {
        return blockSize - HEADER_SIZE - SPECIAL_SIZE;
    }

    /// Whether the header is sane and leaves a B-tree's special space.
    public boolean isWellFormed() {
        return hasSaneHeader() && special() == size() - SPECIAL_SIZE;
    }

    public PageType type() {
        return PageType.of(AccessMethod.BTREE, this);
    }

    public int left() {
        return i32(size() - BTPO_PREV);
    }

    public int right() {
        return i32(size() - BTPO_NEXT);
    }

    /// 0 for a leaf. On a page deleted before PostgreSQL 14 the field holds a transaction ID instead.
    public int level() {
        return i32(size() - BTPO_LEVEL);
    }

    public int flags() {
        return u16(size() - BTPO_FLAGS);
    }

    public int cycleId() {
        return u16(size() - BTPO_CYCLEID);
    }

    public boolean has(int flag) {
        return (flags() & flag) != 0;
    }

    /// Deleted pages and the metapage keep other data where the line pointers would be.
    @Override
    public int itemCount() {
        return has(HAS_FULLXID | META) ? 0 : super.itemCount();
    }

    /// Item 1 is the high key on every page that has a right sibling.
    public int firstDataItem() {
        return firstDataItem(right());
    }

    public static int firstDataItem(int rightLink) {
        return rightLink == NONE ? 1 : 2;
    }

    /// The tuple of an item, checked so that all its accessors stay inside it.
    public IndexTuple tuple(int item) throws CorruptPageException {
        LinePointer pointer = linePointer(item);
        if (!holds(pointer, IndexTuple.HEADER_SIZE)) {
            throw badLinePointer(item);
        }
        if (!IndexTuple.fills(i64(pointer.offset()), pointer.length())) {
            throw badTuple(item);
        }
        return new IndexTuple(this, pointer.offset());
    }

    /// Where the downlinks of an internal page lead.
    public int[] children() throws CorruptPageException {
        int first = firstDataItem();
        int[] children = new int[Math.max(0, itemCount() - first + 1)];
        for (int n = 0; n < children.length; n++) {
            children[n] = tuple(first + n).child();
        }
        return children;
    }

    /// Copies the line pointers of a leaf's entries, and says how many there are. Each leads to a tuple that has a
    /// header and more, within the page.
    public int dataPointers(int[] into) throws CorruptPageException {
        int count = linePointers(firstDataItem(), into);
        int lowest = upper();
        int end = Math.min(special(), size());
        int largest = Math.min(size() / 3, IndexTuple.LARGEST_SIZE);
        int misfit = 0;
        for (int item = 0; item < count; item++) {
            misfit |= misfit(into[item], lowest, end, largest);
        }
        for (int item = 0; misfit < 0 && item < count; item++) {
            if (misfit(into[item], lowest, end, largest) < 0) {
                throw new CorruptPageException(
                        block(),
                        "no entry can take " + tuple(firstDataItem() + item).size() + " bytes");
            }
        }
        return count;
    }

    private static int misfit(int pointer, int lowest, int end, int largest) {
        int length = pointer >>> 17;
        return LinePointer.misfit(pointer, lowest, end, 2 * IndexTuple.HEADER_SIZE)
                | -(length & 7)
                | (largest - length);
    }
}
