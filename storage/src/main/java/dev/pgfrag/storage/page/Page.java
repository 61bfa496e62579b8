package dev.pgfrag.storage.page;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Objects;

/// One page, read in place: the header and line pointers that all relations share.
///
/// A view is moved from block to block, so that a pass allocates nothing. It belongs to one thread and is valid until
/// its relation is closed. Offsets count from the start of the page.
public class Page {
    public static final int HEADER_SIZE = 24;
    public static final int LINE_POINTER_SIZE = 4;
    public static final int DEFAULT_SIZE = 8192;

    private static final ValueLayout.OfShort U16 = ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final ValueLayout.OfInt U32 = ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final ValueLayout.OfLong U64 = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    // PageHeaderData
    static final int PD_CHECKSUM = 8;
    private static final int PD_FLAGS = 10;
    private static final int PD_LOWER = 12;
    private static final int PD_UPPER = 14;
    private static final int PD_SPECIAL = 16;
    private static final int PD_PAGESIZE_VERSION = 18;
    private static final int PD_VALID_FLAG_BITS = 0x0007;
    private static final int LAYOUT_VERSION = 4;

    private MemorySegment bytes = MemorySegment.NULL;
    private long start;
    private int size;
    private int block;

    /// Points this view at `size` bytes of `source`.
    public final void moveTo(MemorySegment source, long start, int size, int block) {
        this.bytes = source;
        this.start = start;
        this.size = size;
        this.block = block;
    }

    /// MAXALIGN on the 64-bit platforms.
    public static int maxAlign(int length) {
        return (length + 7) & ~7;
    }

    public static boolean isLegalSize(int blockSize) {
        return blockSize >= 1024 && blockSize <= 32768 && Integer.bitCount(blockSize) == 1;
    }

    public final int block() {
        return block;
    }

    public final int size() {
        return size;
    }

    public final long lsn() {
        return (long) i32(0) << 32 | u32(4);
    }

    public final int checksum() {
        return u16(PD_CHECKSUM);
    }

    public final int headerFlags() {
        return u16(PD_FLAGS);
    }

    public final int lower() {
        return u16(PD_LOWER);
    }

    public final int upper() {
        return u16(PD_UPPER);
    }

    public final int special() {
        return u16(PD_SPECIAL);
    }

    /// The block size that the header claims.
    public final int statedSize() {
        return u16(PD_PAGESIZE_VERSION) & 0xFF00;
    }

    public final int layoutVersion() {
        return u8(PD_PAGESIZE_VERSION);
    }

    /// The gap between the line pointers and the tuples.
    public final int freeSpace() {
        return upper() - lower();
    }

    /// Never initialised. Such a page is legal only if it [#isAllZero()].
    public final boolean isNew() {
        return upper() == 0;
    }

    public final boolean isAllZero() {
        for (int offset = 0; offset < size; offset += Long.BYTES) {
            if (i64(offset) != 0) {
                return false;
            }
        }
        return true;
    }

    /// Whether the header's offsets can be followed.
    public final boolean hasSaneHeader() {
        int lower = lower();
        int upper = upper();
        int special = special();
        return HEADER_SIZE <= lower
                && lower <= upper
                && upper <= special
                && special <= size
                && special == maxAlign(special)
                && (headerFlags() & ~PD_VALID_FLAG_BITS) == 0
                && u16(PD_PAGESIZE_VERSION) == (size | LAYOUT_VERSION);
    }

    /// Items are numbered from 1 to this.
    public int itemCount() {
        return Math.max(0, Math.min(lower(), size) - HEADER_SIZE) / LINE_POINTER_SIZE;
    }

    public final LinePointer linePointer(int item) {
        return new LinePointer(i32(HEADER_SIZE + LINE_POINTER_SIZE * (item - 1)));
    }

    /// Whether a line pointer leads to at least `minimum` aligned bytes among the page's tuples.
    public final boolean holds(LinePointer pointer, int minimum) {
        int offset = pointer.offset();
        return pointer.length() >= minimum
                && offset == maxAlign(offset)
                && offset >= upper()
                && offset + pointer.length() <= Math.min(special(), size);
    }

    public final int u8(int offset) {
        return Byte.toUnsignedInt(bytes.get(ValueLayout.JAVA_BYTE, start + offset));
    }

    public final int u16(int offset) {
        return Short.toUnsignedInt(bytes.get(U16, start + offset));
    }

    public final int i32(int offset) {
        return bytes.get(U32, start + offset);
    }

    public final long u32(int offset) {
        return Integer.toUnsignedLong(i32(offset));
    }

    public final long i64(int offset) {
        return bytes.get(U64, start + offset);
    }

    public final byte[] copy(int offset, int length) {
        Objects.checkFromIndexSize(offset, length, size);
        byte[] copy = new byte[length];
        MemorySegment.copy(bytes, ValueLayout.JAVA_BYTE, start + offset, copy, 0, length);
        return copy;
    }

    /// Whether `length` bytes here equal those at `otherOffset` of `other`.
    public final boolean sameBytes(int offset, Page other, int otherOffset, int length) {
        int done = 0;
        for (; done + Long.BYTES <= length; done += Long.BYTES) {
            if (i64(offset + done) != other.i64(otherOffset + done)) {
                return false;
            }
        }
        for (; done < length; done++) {
            if (u8(offset + done) != other.u8(otherOffset + done)) {
                return false;
            }
        }
        return true;
    }
}
