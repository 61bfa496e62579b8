package dev.pgfrag.storage.page.hash;

import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.LinePointer;
import dev.pgfrag.storage.page.Page;

/// HashPageOpaqueData and the tuples of a hash index. The page has to be of one of its types.

public final class HashPage {
    public static final int SPECIAL_SIZE = 16;
    /// A tuple holds only the key's hash code, whatever the key.
    public static final int TUPLE_SIZE = 16;

    private static final int HASHO_NEXTBLKNO = 4;
    private static final int HASHO_BUCKET = 8;
    private static final int HASHO_FLAG = 12;

    private HashPage() {}

    /// The bytes that tuples and their line pointers can take.
    public static int room(int blockSize) {
        return blockSize - Page.HEADER_SIZE - SPECIAL_SIZE;
    }

    /// On a bucket's first page the field holds the highest bucket at its last split instead.
    public static int previous(Page page) {
        return page.i32(page.special());
    }

    public static int next(Page page) {
        return page.i32(page.special() + HASHO_NEXTBLKNO);
    }

    public static int bucket(Page page) {
        return page.i32(page.special() + HASHO_BUCKET);
    }

    public static int flags(Page page) {
        return page.u16(page.special() + HASHO_FLAG);
    }

    public static int hashCode(Page page, LinePointer tuple) {
        return page.i32(tuple.offset() + IndexTuple.HEADER_SIZE);
    }
}
