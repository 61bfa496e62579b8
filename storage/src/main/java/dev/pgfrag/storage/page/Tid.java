package dev.pgfrag.storage.page;

/// ItemPointerData: the address of a table row, or a link between index pages.
///
/// @param word its six bytes as they lie on a page, with zeros above them
public record Tid(long word) {
    private static final long SIX_BYTES = (1L << 48) - 1;

    public Tid {
        word &= SIX_BYTES;
    }

    public static Tid of(int block, int item) {
        return new Tid(Integer.toUnsignedLong(Integer.rotateLeft(block, Short.SIZE)) | (long) item << Integer.SIZE);
    }

    public static Tid at(Page page, int offset) {
        return new Tid(page.u32(offset) | (long) page.u16(offset + Integer.BYTES) << Integer.SIZE);
    }

    /// It is unsigned. BlockIdData is two halves, the high one first, and not one 32-bit number.
    public int block() {
        return Integer.rotateLeft((int) word, Short.SIZE);
    }

    public int item() {
        return (char) (word >>> Integer.SIZE);
    }

    /// A number that rises in the order of the table.
    public long position() {
        return Integer.toUnsignedLong(block()) << Short.SIZE | item();
    }

    /// As the server prints a `ctid`.
    @Override
    public String toString() {
        return "(" + Integer.toUnsignedString(block()) + "," + item() + ")";
    }
}
