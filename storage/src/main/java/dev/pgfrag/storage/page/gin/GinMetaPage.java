package dev.pgfrag.storage.page.gin;

import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Page;

/// GinMetaPageData.
///
/// @param head the first page of the pending list, or [Page#NO_BLOCK]
/// @param pendingTuples the table rows in the pending list
public record GinMetaPage(int head, int tail, long pendingPages, long pendingTuples, int version) {
    private static final int HEAD = 24;
    private static final int TAIL = 28;
    private static final int PENDING_PAGES = 36;
    private static final int PENDING_TUPLES = 40;
    private static final int VERSION = 72;
    private static final int NEWEST_VERSION = 2;

    public static GinMetaPage of(Page page) throws CorruptPageException {
        int version = page.i32(VERSION);
        if (version < 0 || version > NEWEST_VERSION) {
            throw page.corrupt("there is no GIN version " + version);
        }
        return new GinMetaPage(
                page.i32(HEAD), page.i32(TAIL), page.u32(PENDING_PAGES), page.i64(PENDING_TUPLES), version);
    }
}
