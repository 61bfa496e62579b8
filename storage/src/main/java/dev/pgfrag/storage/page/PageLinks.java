package dev.pgfrag.storage.page;

import java.util.stream.IntStream;

/// The links on the pages of hash, GIN, GiST, SP-GiST and BRIN indexes. They are as the page has them, so the caller
/// checks each before following it. The page has to have a sane header.
public final class PageLinks {
    /// InvalidBlockNumber.
    public static final int NONE = -1;

    private static final int HASHO_NEXTBLKNO = 4;

    // ginblock.h
    private static final int GIN_MAXOFF = 4;
    private static final int GIN_TREE_POSTING = 0xFFFF;
    private static final int POSTING_ITEMS = Page.HEADER_SIZE + Page.maxAlign(IndexTuple.TID_SIZE);
    private static final int POSTING_ITEM_SIZE = 10;

    // SpGistInnerTupleData
    private static final int SPGIST_STATE_MASK = 3;
    private static final int SPGIST_INNER_HEADER = 8;

    private PageLinks() {}

    /// The next overflow page of a hash bucket.
    public static int overflow(Page page) {
        return page.i32(page.special() + HASHO_NEXTBLKNO);
    }

    /// The right sibling of a GIN page.
    public static int right(Page page) {
        return page.i32(page.special());
    }

    /// The head of the pending list, from GIN's metapage.
    public static int pendingList(Page meta) {
        return meta.i32(Page.HEADER_SIZE);
    }

    /// The roots of the posting trees of a GIN leaf's keys.
    public static IntStream postingTrees(Page leaf) {
        return tuples(leaf)
                .filter(at -> Tid.at(leaf, at).item() == GIN_TREE_POSTING)
                .map(at -> Tid.at(leaf, at).block());
    }

    /// The first child of an internal page of a posting tree.
    public static int firstPostingChild(Page page) {
        boolean any = page.u16(page.special() + GIN_MAXOFF) > 0 && POSTING_ITEMS + POSTING_ITEM_SIZE <= page.special();
        return any ? Tid.at(page, POSTING_ITEMS).block() : NONE;
    }

    /// Where an internal page leads, or a page of BRIN's range map. A block may come several times.
    public static IntStream children(AccessMethod method, Page page) {
        return switch (method) {
            case GIN, GIST -> tuples(page).map(at -> Tid.at(page, at).block());
            case SPGIST -> tuples(page).flatMap(at -> nodes(page, at));
            case BRIN ->
                IntStream.iterate(
                                Page.HEADER_SIZE,
                                at -> at + IndexTuple.TID_SIZE <= page.special(),
                                at -> at + IndexTuple.TID_SIZE)
                        .filter(at -> Tid.at(page, at).item() != 0)
                        .map(at -> Tid.at(page, at).block());
            case BTREE, HASH, OTHER -> IntStream.empty();
        };
    }

    /// A live inner tuple of SP-GiST is its header, a prefix, and an index tuple for each node.
    private static IntStream nodes(Page page, int inner) {
        int head = page.i32(inner);
        IntStream.Builder blocks = IntStream.builder();
        int at = inner + SPGIST_INNER_HEADER + (head >>> Short.SIZE);
        for (int left = (head & SPGIST_STATE_MASK) == 0 ? (head & 0xFFFF) >>> 3 : 0;
                left > 0 && at + IndexTuple.HEADER_SIZE <= page.special();
                left--) {
            blocks.add(Tid.at(page, at).block());
            at += new IndexTuple(page, at).size();
        }
        return blocks.build();
    }

    private static IntStream tuples(Page page) {
        return IntStream.rangeClosed(1, page.itemCount())
                .mapToObj(page::linePointer)
                .filter(pointer -> page.holds(pointer, IndexTuple.HEADER_SIZE))
                .mapToInt(LinePointer::offset);
    }
}
