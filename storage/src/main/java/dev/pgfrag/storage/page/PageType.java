package dev.pgfrag.storage.page;

/// What a page of any built-in kind of index is for, by the flags in its special space.
public enum PageType {
    META(Purpose.METADATA, "the metapage"),
    INTERNAL(Purpose.METADATA, "an internal page"),
    LEAF(Purpose.RECORD, "a leaf"),
    /// Hash: which overflow pages are free.
    BITMAP(Purpose.METADATA, "a bitmap page"),
    BUCKET(Purpose.RECORD, "a bucket page"),
    OVERFLOW(Purpose.RECORD, "an overflow page"),
    /// GIN: the trees of keys with many rows. Its tree of keys has [#INTERNAL] pages and a [#LEAF] level.
    POSTING_INTERNAL(Purpose.METADATA, "an internal page of a posting tree"),
    POSTING_LEAF(Purpose.RECORD, "a leaf of a posting tree"),
    /// GIN: entries that wait to be moved into the tree.
    PENDING(Purpose.RECORD, "a pending page"),
    /// BRIN: the map from block ranges to their summaries.
    REVMAP(Purpose.METADATA, "a page of the range map"),
    SUMMARY(Purpose.RECORD, "a summary page"),
    /// B-tree: has lost its parent, and not yet its siblings.
    HALF_DEAD(Purpose.OTHER, "half-dead"),
    DELETED(Purpose.OTHER, "deleted"),
    /// Never written.
    ZERO(Purpose.OTHER, "all zero"),
    /// Hash: a freed overflow page.
    UNUSED(Purpose.OTHER, "unused"),
    UNREADABLE(Purpose.OTHER, "unreadable");

    /// Metadata leads a search to the records.
    public enum Purpose {
        METADATA,
        RECORD,
        OTHER
    }

    // nbtree.h
    private static final int BTP_LEAF = 0x01;
    private static final int BTP_DELETED = 0x04;
    private static final int BTP_META = 0x08;
    private static final int BTP_HALF_DEAD = 0x10;

    // hash.h
    private static final int LH_OVERFLOW_PAGE = 0x01;
    private static final int LH_BUCKET_PAGE = 0x02;
    private static final int LH_BITMAP_PAGE = 0x04;
    private static final int LH_META_PAGE = 0x08;
    private static final int LH_PAGE_TYPE = 0x0F;
    // gist.h
    private static final int F_LEAF = 0x01;
    private static final int F_DELETED = 0x02;
    // ginblock.h
    private static final int GIN_DATA = 0x01;
    private static final int GIN_LEAF = 0x02;
    private static final int GIN_DELETED = 0x04;
    private static final int GIN_META = 0x08;
    private static final int GIN_LIST = 0x10;
    // spgist_private.h
    private static final int SPGIST_META = 0x01;
    private static final int SPGIST_DELETED = 0x02;
    private static final int SPGIST_LEAF = 0x04;
    // brin_page.h
    private static final int BRIN_PAGETYPE_META = 0xF091;
    private static final int BRIN_PAGETYPE_REVMAP = 0xF092;
    private static final int BRIN_PAGETYPE_REGULAR = 0xF093;

    private final Purpose purpose;
    private final String phrase;

    PageType(Purpose purpose, String phrase) {
        this.purpose = purpose;
        this.phrase = phrase;
    }

    public Purpose purpose() {
        return purpose;
    }

    /// Whether it holds the entries that lead to the table.
    public boolean holdsRecords() {
        return purpose == Purpose.RECORD;
    }

    /// Whether it can be more or less full.
    public boolean hasItems() {
        return purpose != Purpose.OTHER && this != META && this != BITMAP;
    }

    /// Whether the page is deleted, freed or never written.
    public boolean isUnused() {
        return purpose == Purpose.OTHER && this != UNREADABLE;
    }

    /// Whether a page of a tree has a place between siblings.
    public boolean isLinked() {
        return this == LEAF || this == INTERNAL || this == HALF_DEAD;
    }

    /// Completes "block 7 is".
    public String phrase() {
        return phrase;
    }

    public static PageType of(AccessMethod method, Page page) {
        if (!page.hasSaneHeader()) {
            return page.isAllZero() ? ZERO : UNREADABLE;
        }
        int end = page.size();
        int special = end - page.special();
        return switch (method) {
            case BTREE -> special == 16 ? btree(page.u16(end - 4)) : UNREADABLE;
            case HASH -> special == 16 ? hash(page.u16(end - 4)) : UNREADABLE;
            case GIST -> special == 16 ? tree(page.u16(end - 4), 0, F_DELETED, F_LEAF) : UNREADABLE;
            case SPGIST ->
                special == 8 ? tree(page.u16(end - 8), SPGIST_META, SPGIST_DELETED, SPGIST_LEAF) : UNREADABLE;
            case GIN -> special == 8 ? gin(page.u16(end - 2)) : UNREADABLE;
            case BRIN -> special == 8 ? brin(page.u16(end - 2)) : UNREADABLE;
            case OTHER -> UNREADABLE;
        };
    }

    /// The first that fits, in pgstatindex's order: a deleted page keeps its leaf flag.
    private static PageType btree(int flags) {
        PageType type = tree(flags, (flags & BTP_LEAF) == 0 ? BTP_META : 0, BTP_DELETED, BTP_LEAF);
        return type != DELETED && (flags & BTP_HALF_DEAD) != 0 ? HALF_DEAD : type;
    }

    private static PageType tree(int flags, int meta, int deleted, int leaf) {
        if ((flags & deleted) != 0) {
            return DELETED;
        }
        return (flags & meta) != 0 ? META : (flags & leaf) != 0 ? LEAF : INTERNAL;
    }

    private static PageType hash(int flags) {
        return switch (flags & LH_PAGE_TYPE) {
            case 0 -> UNUSED;
            case LH_OVERFLOW_PAGE -> OVERFLOW;
            case LH_BUCKET_PAGE -> BUCKET;
            case LH_BITMAP_PAGE -> BITMAP;
            case LH_META_PAGE -> META;
            default -> UNREADABLE;
        };
    }

    private static PageType gin(int flags) {
        PageType type = tree(flags, GIN_META, GIN_DELETED, GIN_LEAF);
        if (type == DELETED || (flags & (GIN_DATA | GIN_LIST)) == 0) {
            return type;
        }
        return (flags & GIN_LIST) != 0 ? PENDING : type == LEAF ? POSTING_LEAF : POSTING_INTERNAL;
    }

    private static PageType brin(int type) {
        return switch (type) {
            case BRIN_PAGETYPE_META -> META;
            case BRIN_PAGETYPE_REVMAP -> REVMAP;
            case BRIN_PAGETYPE_REGULAR -> SUMMARY;
            default -> UNREADABLE;
        };
    }
}
