package dev.pgfrag.inspector.table;

import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageChecksum;
import dev.pgfrag.storage.source.Heap;

/// Checks the pages of a table and of its visibility map before they are believed.
final class TablePages {
    private TablePages() {}

    /// False for a page that was never initialised, which holds nothing, and for one that is [excused][#excuse].
    static boolean isSound(Page page, Heap heap) throws CorruptPageException {
        if (page.isNew() && page.isAllZero()) {
            return false;
        }
        try {
            page.requireSaneHeader();
            if (heap.checksums()) {
                PageChecksum.verify(page);
            }
            return true;
        } catch (CorruptPageException e) {
            excuse(e, heap);
            return false;
        }
    }

    /// Unless the files are settled, the page may be half written, and its rows stay live.
    static void excuse(CorruptPageException corruption, Heap heap) throws CorruptPageException {
        if (heap.settled()) {
            throw corruption;
        }
    }
}
