package dev.pgfrag.storage.page;

import java.util.function.IntPredicate;

/// How much a page of a GIN, GiST, SP-GiST or hash index holds.
public final class OtherIndexPage {
    // From the end of the page.
    private static final int GIN_FLAGS = 2;
    private static final int GIST_FLAGS = 4;

    private static final int GIN_LEAF = 0x02;
    private static final int GIN_DELETED = 0x04;
    private static final int GIN_KIND = 0x1F;
    private static final int GIST_DELETED = 0x02;

    /// Where an entry of GIN's key tree counts its rows.
    private static final int GIN_POSTING_COUNT = 4;

    /// The bits of a tuple's first byte that are zero while it is live.
    private static final int SPGIST_STATE = 0x03;

    private OtherIndexPage() {}

    /// BRIN's range map and an extension's pages need not say where their contents end.
    public static boolean isKnown(AccessMethod method) {
        return switch (method) {
            case GIN, GIST, SPGIST, HASH -> true;
            case BTREE, BRIN, OTHER -> false;
        };
    }

    /// The bytes that a rebuild would have to keep. A page that makes no sense counts as full.
    public static int usedBytes(AccessMethod method, Page page) {
        if (!page.hasSaneHeader()) {
            return page.isAllZero() ? 0 : page.size();
        }
        int used = page.size() - (page.upper() - page.lower());
        return switch (method) {
            case GIN -> {
                int flags = page.u16(page.size() - GIN_FLAGS);
                yield (flags & GIN_DELETED) != 0
                        ? 0
                        : (flags & GIN_KIND) == GIN_LEAF
                                ? used - bytesOf(page, tuple -> page.u16(tuple + GIN_POSTING_COUNT) == 0)
                                : used;
            }
            case GIST -> (page.u16(page.size() - GIST_FLAGS) & GIST_DELETED) != 0 ? 0 : used;
            case SPGIST -> used - bytesOf(page, tuple -> (page.u8(tuple) & SPGIST_STATE) != 0);
            default -> used;
        };
    }

    /// What VACUUM leaves behind: GIN's keys without rows, and SP-GiST's placeholders.
    ///
    /// @param isEmpty is given a tuple's offset
    private static int bytesOf(Page page, IntPredicate isEmpty) {
        int bytes = 0;
        for (int item = 1; item <= page.itemCount(); item++) {
            LinePointer pointer = page.linePointer(item);
            if (page.holds(pointer, IndexTuple.HEADER_SIZE) && isEmpty.test(pointer.offset())) {
                bytes += Page.maxAlign(pointer.length()) + Page.LINE_POINTER_SIZE;
            }
        }
        return bytes;
    }
}
