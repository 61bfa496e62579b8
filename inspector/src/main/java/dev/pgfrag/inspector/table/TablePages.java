package dev.pgfrag.inspector.table;

import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageChecksum;

/// Checks the pages of a table and of its visibility map before they are believed.
final class TablePages {
    private TablePages() {}

    /// False for a page that was never initialised, which holds nothing.
    static boolean verify(Page page, boolean checksums) throws CorruptPageException {
        if (page.isNew() && page.isAllZero()) {
            return false;
        }
        page.requireSaneHeader();
        if (checksums) {
            PageChecksum.verify(page);
        }
        return true;
    }
}
