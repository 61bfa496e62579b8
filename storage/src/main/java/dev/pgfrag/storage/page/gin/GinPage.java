package dev.pgfrag.storage.page.gin;

import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.LinePointer;
import dev.pgfrag.storage.page.Page;
import org.jspecify.annotations.Nullable;

/// The pages of a GIN index, as ginblock.h lays them out.
///
/// The entry tree has one tuple for each key, with the key's rows in a [PostingList]. A key with too many rows has a
/// posting tree instead, whose pages have no line pointers. The pending list has a tuple for each key of each new row.
public final class GinPage {
    /// The entry tree's root stays in its block when it splits.
    public static final int ROOT = 1;

    /// A downlink of a posting tree: the child's block, and the last TID below it.
    public static final int POSTING_ITEM_SIZE = 10;

    /// A page of a posting tree begins with its right bound.
    public static final int POSTING_DATA = Page.HEADER_SIZE + Page.maxAlign(IndexTuple.TID_SIZE);

    // GinPageOpaqueData, from the end of the page
    private static final int SPECIAL_SIZE = 8;
    private static final int MAXOFF = 4;
    private static final int FLAGS = 2;
    private static final int LEAF = 0x02;
    private static final int COMPRESSED = 0x80;

    private GinPage() {}

    /// The bytes for tuples and their line pointers.
    public static int entryRoom(int blockSize) {
        return blockSize - Page.HEADER_SIZE - SPECIAL_SIZE;
    }

    /// GinDataPageMaxDataSize.
    public static int postingRoom(int blockSize) {
        return blockSize - POSTING_DATA - SPECIAL_SIZE;
    }

    /// GinMaxItemSize: three tuples have to fit on a page.
    public static int largestTuple(int blockSize) {
        int three = blockSize - Page.maxAlign(Page.HEADER_SIZE + 3 * Page.LINE_POINTER_SIZE) - SPECIAL_SIZE;
        return Math.min(0x1FFF, three / 3 & ~7);
    }

    public static int right(Page page) {
        return page.i32(page.special());
    }

    public static int flags(Page page) {
        return page.u16(page.size() - FLAGS);
    }

    /// The downlinks of a posting tree's page, or the rows of a pending page.
    public static int maxoff(Page page) {
        return page.u16(page.size() - MAXOFF);
    }

    /// Of the entry tree or the pending list. Fails unless the tuple lies within the page.
    public static GinTuple tuple(Page page, int item) throws CorruptPageException {
        LinePointer pointer = page.linePointer(item);
        GinTuple tuple = new GinTuple(page, pointer.offset());
        if (!page.holds(pointer, IndexTuple.HEADER_SIZE) || tuple.size() != pointer.length()) {
            throw page.badLinePointer(item);
        }
        return tuple;
    }

    /// Where a downlink of a posting tree lies. They are numbered from 1 to [#maxoff].
    public static int postingItem(int item) {
        return POSTING_DATA + POSTING_ITEM_SIZE * (item - 1);
    }

    /// The [#maxoff] of a posting tree's page, if so many items fit on it.
    public static int postingItems(Page page, int itemSize) throws CorruptPageException {
        int count = maxoff(page);
        if (count * itemSize > postingRoom(page.size())) {
            throw page.corrupt("it counts " + count + " items, which do not fit on it");
        }
        return count;
    }

    /// Decodes the rows of a posting tree's leaf, and returns their number.
    ///
    /// @param into has room for as many as the page has bytes; null to check them only
    public static int postings(Page page, long @Nullable [] into) throws CorruptPageException {
        return (flags(page) & COMPRESSED) == 0
                ? PostingList.decodePlain(page, POSTING_DATA, postingItems(page, IndexTuple.TID_SIZE), into)
                : PostingList.decode(page, POSTING_DATA, page.lower(), into);
    }

    static boolean isLeaf(Page page) {
        return (flags(page) & LEAF) != 0;
    }
}
