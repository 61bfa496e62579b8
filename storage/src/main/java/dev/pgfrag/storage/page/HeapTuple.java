package dev.pgfrag.storage.page;

/// One row version on a table page: HeapTupleHeaderData. It is valid until the page moves.
public record HeapTuple(Page page, int offset, int length) {
    public static final int KEY_SHARE_LOCK = 0x0010;
    public static final int EXCLUSIVE_LOCK = 0x0040;
    public static final int XMAX_LOCK_ONLY = 0x0080;
    public static final int XMIN_COMMITTED = 0x0100;
    public static final int XMIN_INVALID = 0x0200;
    public static final int XMAX_COMMITTED = 0x0400;
    public static final int XMAX_INVALID = 0x0800;
    public static final int XMAX_IS_MULTI = 0x1000;
    public static final int UPDATED = 0x2000;
    /// In `t_infomask2`.
    public static final int HOT_UPDATED = 0x4000;

    /// PD_ALL_VISIBLE, among the flags of a table page.
    public static final int PAGE_ALL_VISIBLE = 0x0004;

    private static final int T_XMAX = 4;
    private static final int T_CTID_ITEM = 16;
    private static final int T_INFOMASK2 = 18;
    private static final int T_INFOMASK = 20;
    private static final int T_HOFF = 22;
    private static final int T_BITS = 23;
    private static final int HAS_NULLS = 0x0001;
    private static final int COLUMN_COUNT_MASK = 0x07FF;
    private static final int HEAP_ONLY = 0x8000;

    /// The row behind a normal line pointer.
    public static HeapTuple at(Page page, LinePointer pointer) throws CorruptPageException {
        if (page.holds(pointer, T_BITS + 1)
                && misfit(page.i64(pointer.offset() + T_CTID_ITEM), pointer.length()) >= 0) {
            return new HeapTuple(page, pointer.offset(), pointer.length());
        }
        throw page.corrupt("no row fits at offset " + pointer.offset());
    }

    /// Sets a bit for each item that takes some thought. The others are rows that their hint bits show to be inserted
    /// and not deleted, as nearly all are. It takes a sane header.
    ///
    /// @param pointers room for the page's line pointers
    /// @param items by their numbers; all zero, and long enough
    public static void markUnlessPlainlyLive(Page page, int[] pointers, long[] items) {
        long[] words = page.words();
        int count = page.linePointers(1, pointers);
        int lowest = page.upper();
        int end = page.special();
        // One that leads to no row becomes 0, and no row fits a length of 0.
        for (int item = 0; item < count; item++) {
            int pointer = pointers[item];
            int odd = LinePointer.misfit(pointer, lowest, end, T_BITS + 1)
                    | -(new LinePointer(pointer).state() ^ LinePointer.NORMAL);
            pointers[item] = pointer & ~(odd >> 31);
        }
        for (int item = 0; item < count; item++) {
            LinePointer pointer = new LinePointer(pointers[item]);
            long word = words[(pointer.offset() + T_CTID_ITEM) >>> 3];
            // Without a branch, as no processor can guess which rows are dead.
            long odd = -(~infomask(word) & (XMIN_COMMITTED | XMAX_INVALID)) | misfit(word, pointer.length());
            items[(item + 1) >>> 6] |= odd >>> 63 << (item + 1);
        }
    }

    /// Negative unless the header holds its bitmap of NULLs, and the row its header.
    ///
    /// @param word the third of the header, which has its flags and its size
    public static int misfit(long word, int length) {
        int columns = (int) (word >>> (Byte.SIZE * (T_INFOMASK2 - T_CTID_ITEM))) & COLUMN_COUNT_MASK;
        int headerSize = (int) (word >>> (Byte.SIZE * (T_HOFF - T_CTID_ITEM))) & 0xFF;
        int bitmap = -(infomask(word) & HAS_NULLS) & (columns + 7) >>> 3;
        return (headerSize - T_BITS - bitmap) | (length - headerSize);
    }

    private static int infomask(long word) {
        return (int) (word >>> (Byte.SIZE * (T_INFOMASK - T_CTID_ITEM)));
    }

    public long xmin() {
        return page.u32(offset);
    }

    public long xmax() {
        return page.u32(offset + T_XMAX);
    }

    /// Whether any of these infomask bits is set.
    public boolean has(int bits) {
        return (page.u16(offset + T_INFOMASK) & bits) != 0;
    }

    /// A later version in a HOT chain, to which no index entry points.
    public boolean isHeapOnly() {
        return (page.u16(offset + T_INFOMASK2) & HEAP_ONLY) != 0;
    }

    /// The item of the next version in its HOT chain, or 0 if there is none.
    public int nextInChain() {
        return (page.u16(offset + T_INFOMASK2) & HOT_UPDATED) == 0 ? 0 : page.u16(offset + T_CTID_ITEM);
    }

    /// Columns count from 0. Those beyond the stored ones are NULL.
    public boolean isNull(int column) {
        return column >= columnCount()
                || (has(HAS_NULLS) && (page.u8(offset + T_BITS + column / 8) & (1 << (column % 8))) == 0);
    }

    public int dataStart() {
        return offset + page.u8(offset + T_HOFF);
    }

    public int end() {
        return offset + length;
    }

    private int columnCount() {
        return page.u16(offset + T_INFOMASK2) & COLUMN_COUNT_MASK;
    }
}
