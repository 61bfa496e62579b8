package dev.pgfrag.storage.page;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A view of one page: the header and line pointers that all relations share. Offsets count from the start of the page.
///
/// A view is moved from block to block, so that a pass allocates nothing, and belongs to one thread. It never looks
/// into a mapped file itself but into a copy: a server cannot change that between a check and its use, and a run of
/// half a second is over before the JIT has made `MemorySegment` as fast as an array.
public class Page {
    public static final int HEADER_SIZE = 24;
    public static final int LINE_POINTER_SIZE = 4;
    public static final int DEFAULT_SIZE = 8192;

    /// InvalidBlockNumber.
    public static final int NO_BLOCK = -1;

    /// The end of a page that [Relation#peek] gives. No built-in index has a larger special space.
    public static final int TAIL_SIZE = 16;

    private static final byte[] NO_BYTES = {};

    // PageHeaderData
    public static final int PD_CHECKSUM = 8;
    private static final int PD_FLAGS = 10;
    private static final int PD_LOWER = 12;
    public static final int PD_UPPER = 14;
    private static final int PD_SPECIAL = 16;
    private static final int PD_PAGESIZE_VERSION = 18;
    private static final int PD_VALID_FLAG_BITS = 0x0007;
    private static final int LAYOUT_VERSION = 4;

    /// For each thread and not for each view, of which a sample keeps thousands.
    private static final ThreadLocal<Copies> COPIES = ThreadLocal.withInitial(Copies::new);

    private byte[] bytes = NO_BYTES;
    private byte[] buffer = NO_BYTES;
    private @Nullable MemorySegment bufferSegment;
    private @Nullable Views views;
    private int start;
    private int size;
    private int block;

    /// Points this view at `size` bytes of `source`.
    @SuppressWarnings("ReferenceEquality") // The views are of one array.
    public final void moveTo(byte[] source, int start, int size, int block) {
        if (source != bytes || start != this.start || size != this.size) {
            views = null;
        }
        this.bytes = source;
        this.start = start;
        this.size = size;
        this.block = block;
    }

    /// Points this view at its own copy of `size` bytes of `source`.
    public final void copyFrom(MemorySegment source, long offset, int size, int block) {
        MemorySegment.copy(source, offset, moveToBuffer(size, block), 0, size);
    }

    /// Like [#copyFrom], for [Relation#peek].
    public final void copyEndsFrom(MemorySegment source, long offset, int size, int block) {
        MemorySegment copy = moveToBuffer(size, block);
        int tail = size - TAIL_SIZE;
        MemorySegment.copy(source, offset, copy, 0, HEADER_SIZE);
        MemorySegment.copy(source, offset + tail, copy, tail, TAIL_SIZE);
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

    /// Whether its LSN dates it. One that is written without WAL has the LSN 0, or in a GiST build 1.
    public final boolean isLogged() {
        return lsn() > 1;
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
        // Equal to itself one byte further on.
        return u8(0) == 0 && Arrays.equals(bytes, start, start + size - 1, bytes, start + 1, start + size);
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

    public final void requireSaneHeader() throws CorruptPageException {
        if (!hasSaneHeader()) {
            throw corrupt("the page header is impossible");
        }
    }

    public final void requireWholeLinePointers() throws CorruptPageException {
        if ((lower() - HEADER_SIZE) % LINE_POINTER_SIZE != 0) {
            throw corrupt("the line pointers end at " + lower() + ", inside one");
        }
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
        return pointer.liesWithin(upper(), Math.min(special(), size), minimum);
    }

    public final CorruptPageException corrupt(String problem) {
        return new CorruptPageException(block, problem);
    }

    public final CorruptPageException badLinePointer(int item) {
        LinePointer pointer = linePointer(item);
        return corrupt("line pointer " + item + " (offset " + pointer.offset() + ", length " + pointer.length()
                + ") does not lead to a tuple between " + upper() + " and " + special());
    }

    public final CorruptPageException badTuple(int item) {
        return corrupt("the header of tuple " + item + " does not fit its length of "
                + linePointer(item).length() + " bytes");
    }

    public final int u8(int offset) {
        return bytes[start + offset] & 0xFF;
    }

    public final int u16(int offset) {
        int at = start + offset;
        return (bytes[at] & 0xFF) | (bytes[at + 1] & 0xFF) << 8;
    }

    public final int i32(int offset) {
        int at = start + offset;
        return (bytes[at] & 0xFF) | (bytes[at + 1] & 0xFF) << 8 | (bytes[at + 2] & 0xFF) << 16 | bytes[at + 3] << 24;
    }

    public final long u32(int offset) {
        return Integer.toUnsignedLong(i32(offset));
    }

    public final long i64(int offset) {
        return u32(offset) | (long) i32(offset + Integer.BYTES) << Integer.SIZE;
    }

    /// A copy of the page as 64-bit words, for loops over all items. Tuples are aligned, so a header is one
    /// element. Unlike a `VarHandle`, an array is quick from the start and quickly compiled. It is valid until
    /// the thread's next call, on any page.
    public final long[] words() {
        Copies copies = COPIES.get();
        if (copies.words.length != size / Long.BYTES) {
            copies.words = new long[size / Long.BYTES];
        }
        views().longs.get(0, copies.words);
        return copies.words;
    }

    /// Like [#i64], from [#words]. Bytes beyond the end of the page are those of its start.
    public static long bytesFrom(long[] words, int offset) {
        int shift = Byte.SIZE * offset;
        int mask = words.length - 1;
        return words[offset >>> 3 & mask] >>> shift | words[(offset >>> 3) + 1 & mask] << 1 << ~shift;
    }

    /// Copies the line pointers from item `first` on, for the same loops, and says how many there are.
    public final int linePointers(int first, int[] into) {
        int count = Math.max(0, itemCount() - first + 1);
        views().ints.get(HEADER_SIZE / LINE_POINTER_SIZE + first - 1, into, 0, count);
        return count;
    }

    /// A copy of the page as 32-bit words and then so many zeros, which the caller may overwrite.
    final int[] halfWords(int zeros) {
        int count = size / Integer.BYTES;
        Copies copies = COPIES.get();
        if (copies.halfWords.length != count + zeros) {
            copies.halfWords = new int[count + zeros];
        }
        views().ints.get(0, copies.halfWords, 0, count);
        Arrays.fill(copies.halfWords, count, count + zeros, 0);
        return copies.halfWords;
    }

    public final byte[] copy(int offset, int length) {
        Objects.checkFromIndexSize(offset, length, size);
        return Arrays.copyOfRange(bytes, start + offset, start + offset + length);
    }

    /// The bytes from `offset` up to `end`, with two digits for each.
    public final String hex(int offset, int end) {
        return end <= offset ? "" : HexFormat.of().formatHex(copy(offset, end - offset));
    }

    /// Whether `length` bytes here equal those at `otherOffset` of `other`.
    public final boolean sameBytes(int offset, Page other, int otherOffset, int length) {
        int from = start + offset;
        int otherFrom = other.start + otherOffset;
        // Neighbouring numbers differ in their first byte, as it is the lowest.
        return length == 0
                || (bytes[from] == other.bytes[otherFrom]
                        && Arrays.equals(bytes, from, from + length, other.bytes, otherFrom, otherFrom + length));
    }

    private static final class Copies {
        long[] words = {};
        int[] halfWords = {};
    }

    private record Views(IntBuffer ints, LongBuffer longs) {}

    private Views views() {
        if (views == null) {
            ByteBuffer page = ByteBuffer.wrap(bytes, start, size).order(ByteOrder.LITTLE_ENDIAN);
            views = new Views(page.asIntBuffer(), page.asLongBuffer());
        }
        return views;
    }

    private MemorySegment moveToBuffer(int size, int block) {
        if (bufferSegment == null || buffer.length != size) {
            buffer = new byte[size];
            bufferSegment = MemorySegment.ofArray(buffer);
        }
        moveTo(buffer, 0, size, block);
        return bufferSegment;
    }
}
