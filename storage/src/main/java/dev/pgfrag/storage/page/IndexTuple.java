package dev.pgfrag.storage.page;

/// A B-tree tuple at `offset` of a page: a plain entry, a posting list or a pivot. It is valid until the page moves.
public record IndexTuple(Page page, int offset) {
    public static final int HEADER_SIZE = 8;
    public static final int HEADER_SIZE_WITH_NULLS = 16;
    public static final int TID_SIZE = 6;
    /// What a table TID adds to a pivot.
    public static final int PIVOT_TID_SIZE = Page.maxAlign(TID_SIZE);

    public static final int LARGEST_SIZE = 0x1FFF;

    private static final int T_POSITION = 4;
    private static final int T_INFO = 6;
    private static final int SIZE_MASK = LARGEST_SIZE;
    private static final int ALT_TID = 0x2000;
    private static final int HAS_NULLS = 0x8000;
    private static final int COUNT_MASK = 0x0FFF;
    private static final int PIVOT_HEAP_TID = 0x1000;
    private static final int IS_POSTING = 0x2000;
    private static final long POSTING_BITS =
            (long) ALT_TID << (Byte.SIZE * T_INFO) | (long) IS_POSTING << (Byte.SIZE * T_POSITION);

    /// The size of an entry for this many rows, of which more than one take a posting list.
    public static int sizeWith(int baseSize, int tids) {
        return tids == 1 ? baseSize : Page.maxAlign(baseSize + TID_SIZE * tids);
    }

    public int size() {
        return info() & SIZE_MASK;
    }

    public boolean hasNulls() {
        return (info() & HAS_NULLS) != 0;
    }

    /// Columns count from 0.
    public boolean isNull(int column) {
        return hasNulls() && (page.u8(offset + HEADER_SIZE + column / 8) & (1 << (column % 8))) == 0;
    }

    /// Where the first value starts, counted from the start of the tuple.
    public int dataOffset() {
        return hasNulls() ? HEADER_SIZE_WITH_NULLS : HEADER_SIZE;
    }

    public boolean isPosting() {
        return isPosting(header());
    }

    /// The size without the posting list: what one of its rows would take as a plain entry.
    public int baseSize() {
        return baseSize(header());
    }

    /// How many table rows a leaf entry points to.
    public int tidCount() {
        return tidCount(header());
    }

    /// A leaf entry's `n`th row, from 0.
    public Tid tid(int n) {
        return Tid.at(page, isPosting() ? offset + baseSize() + TID_SIZE * n : offset);
    }

    /// The downlink of an internal page's data item.
    public int child() {
        return new Tid(header()).block();
    }

    /// How many key columns a pivot kept. Pivots of B-tree versions 2 and 3 may not say, and then have them all.
    public int pivotColumns(int keyColumns) {
        return (info() & ALT_TID) == 0 ? keyColumns : position() & COUNT_MASK;
    }

    /// Whether a pivot ends in a table TID, because its key alone did not separate two pages.
    public boolean pivotHasHeapTid() {
        return (info() & ALT_TID) != 0 && (position() & PIVOT_HEAP_TID) != 0;
    }

    /// Whether two leaf entries have the same bytes in all columns. Padding is always zero, so this is image equality.
    public boolean sameValues(IndexTuple other) {
        int size = baseSize();
        return size == other.baseSize()
                && hasNulls() == other.hasNulls()
                && page.sameBytes(offset + HEADER_SIZE, other.page, other.offset + HEADER_SIZE, size - HEADER_SIZE);
    }

    /// The bytes of its values, up to `end` of the tuple.
    public String hex(int end) {
        return page.hex(offset + dataOffset(), offset + end);
    }

    // The same questions, asked of the eight bytes of a header that the caller has read once.

    public static boolean hasNulls(long header) {
        return (info(header) & HAS_NULLS) != 0;
    }

    public static int baseSize(long header) {
        return isPosting(header) ? new Tid(header).block() : info(header) & SIZE_MASK;
    }

    public static int tidCount(long header) {
        return isPosting(header) ? new Tid(header).item() & COUNT_MASK : 1;
    }

    /// Whether it heads an entry of this size, for one row and without NULLs. Up to the [#LARGEST_SIZE],
    /// such a header [#fills] its length.
    public static boolean isPlain(long header, int size) {
        return (info(header) & (HAS_NULLS | ALT_TID | SIZE_MASK)) == size;
    }

    /// Whether it agrees with the length that the line pointer gives.
    public static boolean fills(long header, int length) {
        if ((info(header) & SIZE_MASK) != length) {
            return false;
        }
        if (!isPosting(header)) {
            return length >= (hasNulls(header) ? HEADER_SIZE_WITH_NULLS : HEADER_SIZE);
        }
        int base = baseSize(header);
        int tids = tidCount(header);
        return tids > 1 && base >= HEADER_SIZE_WITH_NULLS && base == length - Page.maxAlign(TID_SIZE * tids);
    }

    private static boolean isPosting(long header) {
        return (header & POSTING_BITS) == POSTING_BITS;
    }

    private static int info(long header) {
        return (int) (header >>> (Byte.SIZE * T_INFO));
    }

    private long header() {
        return page.i64(offset);
    }

    private int position() {
        return page.u16(offset + T_POSITION);
    }

    private int info() {
        return page.u16(offset + T_INFO);
    }
}
