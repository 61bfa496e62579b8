package dev.pgfrag.storage.file;

import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.LinePointer;
import dev.pgfrag.storage.page.btree.BTreePage;

/// Knows for each access method what a reader needs of an index without its entries, and counts those as they pass.
/// It has only the pages to go by. For one thread.
public final class IndexSkimmer {
    /// Hash and GiST pages have a number above this where a B-tree's has its cycle ID.
    private static final int MAX_BT_CYCLE_ID = 0xFF7F;

    private final BTreePage page = new BTreePage();
    private long entries;

    /// Whether more is needed of a page than its header and special space. Only a B-tree is searched after its pass, so
    /// that is true of its pages that are neither plain leaves nor deleted.
    ///
    /// @param pointers room for the page's line pointers
    public boolean needsWhole(byte[] bytes, int start, int size, int[] pointers) throws CorruptPageException {
        page.moveTo(bytes, start, size, 0);
        if (!page.isWellFormed() || page.cycleId() > MAX_BT_CYCLE_ID || page.has(BTreePage.DELETED)) {
            return false;
        }
        if (!page.has(BTreePage.LEAF) || page.has(BTreePage.HALF_DEAD | BTreePage.META) || page.level() != 0) {
            return true;
        }
        long[] words = page.words();
        for (int item = 0, count = page.dataPointers(pointers); item < count; item++) {
            entries += IndexTuple.tidCount(words[new LinePointer(pointers[item]).offset() / Long.BYTES]);
        }
        return false;
    }

    /// See [StreamedFile#entries].
    public long entries() {
        return entries;
    }
}
