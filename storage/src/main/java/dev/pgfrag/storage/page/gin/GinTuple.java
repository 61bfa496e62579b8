package dev.pgfrag.storage.page.gin;

import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.Tid;
import org.jspecify.annotations.Nullable;

/// A tuple of the entry tree or the pending list, which is valid until its page moves. A leaf's tuple uses the TID in
/// its header for the place and the number of its rows.
public record GinTuple(Page page, int offset) {
    private static final int POSTING_TREE = 0xFFFF;
    private static final int COMPRESSED = 1 << 31;

    /// The size of a leaf's tuple whose posting list takes so many bytes.
    public static int sizeWith(int base, int postingBytes) {
        return Page.maxAlign(base + postingBytes);
    }

    public int size() {
        return plain().size();
    }

    /// Whether it stands for a NULL or for a value without keys. A byte after the column number says which.
    public boolean isPlaceholder() {
        return plain().hasNulls();
    }

    /// Where the column number starts in an index of several columns, and otherwise the key.
    public int dataOffset() {
        return plain().dataOffset();
    }

    /// A downlink's child, or the root of a posting tree.
    public int link() {
        return header().block();
    }

    /// The one row of a pending tuple, as a [PostingList] numbers it.
    public long pendingRow() {
        return PostingList.number(header());
    }

    public boolean hasPostingTree() {
        return header().item() == POSTING_TREE;
    }

    /// The rows in a leaf's tuple itself. VACUUM leaves tuples without any.
    public int rowCount() {
        return hasPostingTree() ? 0 : header().item();
    }

    /// The bytes before the posting list, which only the tuples of leaves have.
    public int base() throws CorruptPageException {
        int base = GinPage.isLeaf(page) && !hasPostingTree() ? link() & ~COMPRESSED : size();
        if (base <= dataOffset() || base > Math.min(size(), GinPage.largestTuple(page.size()))) {
            throw corrupt("has a key of impossible length");
        }
        return base;
    }

    /// Decodes the [#rowCount] rows of a leaf's tuple, or with null only checks them.
    public int postings(long @Nullable [] into) throws CorruptPageException {
        int start = offset + base();
        int end = offset + size();
        int count = rowCount();
        if (count == 0) {
            return 0;
        }
        if ((link() & COMPRESSED) == 0 && start + count * IndexTuple.TID_SIZE <= end) {
            return PostingList.decodePlain(page, start, count, into);
        }
        if (PostingList.decode(page, start, PostingList.segmentEnd(page, start, end), into) != count) {
            throw corrupt("does not have the " + count + " rows that it counts");
        }
        return count;
    }

    private CorruptPageException corrupt(String problem) {
        return page.corrupt("the tuple at offset " + offset + " " + problem);
    }

    private Tid header() {
        return Tid.at(page, offset);
    }

    public IndexTuple plain() {
        return new IndexTuple(page, offset);
    }
}
