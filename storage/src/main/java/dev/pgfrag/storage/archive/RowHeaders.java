package dev.pgfrag.storage.archive;

import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.HeapTuple;
import dev.pgfrag.storage.page.LinePointer;
import dev.pgfrag.storage.page.Page;
import java.nio.ByteBuffer;

/// A table page without its data: the state of each line pointer, and of each row the fields that tell when it came
/// and went. Neighbours mostly agree in them, so only the differences are written.
final class RowHeaders {
    // HeapTupleHeaderData, without a bitmap of NULLs.
    private static final int ROW_SIZE = 24;
    private static final int T_XMAX = 4;
    private static final int T_CTID_ITEM = 16;
    private static final int T_INFOMASKS = 18;
    private static final int T_HOFF = 22;

    /// Of `t_infomask2` and `t_infomask` as one word: all but the number of columns and HEAP_HASNULL.
    private static final int FLAG_BITS = 0xFFFE_F800;

    // A tag has a line pointer's state in its low bits, and says which fields follow.
    private static final int STATE = 3;
    private static final int XMIN = 4;
    private static final int XMAX = 8;
    private static final int FLAGS = 16;
    private static final int LINK = 32;

    /// Tags from here on stand for so many more rows that are like the one before.
    private static final int RUN = 128;

    private static final int LONGEST_RUN = 127;

    private RowHeaders() {}

    /// Of a page with a sane header. Writes at most as much as the page's size.
    ///
    /// @param pointers room for the page's line pointers
    static void write(Page page, int[] pointers, ByteBuffer out) throws CorruptPageException {
        long[] words = page.words();
        int xmin = 0;
        int xmax = 0;
        int flags = 0;
        int run = 0;
        int room = page.size() - page.lower();
        int lowest = page.upper();
        int end = page.special();
        for (int item = 0, count = page.linePointers(1, pointers); item < count; item++) {
            LinePointer pointer = new LinePointer(pointers[item]);
            int tag = pointer.state();
            int link = tag == LinePointer.REDIRECT ? pointer.offset() : 0;
            int xminStep = 0;
            int xmaxStep = 0;
            if (tag == LinePointer.NORMAL) {
                int at = pointer.offset() / Long.BYTES;
                if (!pointer.liesWithin(lowest, end, ROW_SIZE)
                        || HeapTuple.misfit(words[at + 2], pointer.length()) < 0) {
                    throw page.corrupt("no row fits at offset " + pointer.offset());
                }
                xminStep = (int) words[at] - xmin;
                xmaxStep = (int) (words[at] >>> Integer.SIZE) - xmax;
                int own = (int) (words[at + 2] >>> Short.SIZE) & FLAG_BITS;
                link = (own & HeapTuple.HOT_UPDATED) == 0 ? 0 : (char) words[at + 2];
                tag |= (xminStep == 0 ? 0 : XMIN) | (xmaxStep == 0 ? 0 : XMAX) | (own == flags ? 0 : FLAGS);
                xmin += xminStep;
                xmax += xmaxStep;
                flags = own;
                room -= ROW_SIZE;
                if (room < 0) {
                    throw page.corrupt("its rows overlap");
                }
            }
            tag |= link == 0 ? 0 : LINK;
            if (tag == LinePointer.NORMAL && run < LONGEST_RUN) {
                run++;
                continue;
            }
            if (run > 0) {
                out.put((byte) (RUN + run));
                run = 0;
            }
            out.put((byte) tag);
            putIf(tag & XMIN, xminStep, out);
            putIf(tag & XMAX, xmaxStep, out);
            putIf(tag & FLAGS, flags >> 11, out);
            putIf(tag & LINK, link, out);
        }
        if (run > 0) {
            out.put((byte) (RUN + run));
        }
    }

    /// Fills a page, of which the header is there, with rows that have no columns.
    static void read(ByteBuffer in, ByteBuffer page, int count) {
        int xmin = 0;
        int xmax = 0;
        int flags = 0;
        int run = 0;
        int upper = page.capacity();
        for (int item = 0; item < count; item++) {
            int tag = run > 0 ? RUN + run : Byte.toUnsignedInt(in.get());
            if (tag >= RUN) {
                run = tag - RUN - 1;
                tag = LinePointer.NORMAL;
            }
            xmin += getIf(tag & XMIN, in);
            xmax += getIf(tag & XMAX, in);
            flags = (tag & FLAGS) == 0 ? flags : getIf(FLAGS, in) << 11;
            int link = getIf(tag & LINK, in);
            LinePointer pointer = LinePointer.of(link, tag & STATE, 0);
            if ((tag & STATE) == LinePointer.NORMAL) {
                upper -= ROW_SIZE;
                pointer = LinePointer.of(upper, LinePointer.NORMAL, ROW_SIZE);
                page.putInt(upper, xmin)
                        .putInt(upper + T_XMAX, xmax)
                        .putShort(upper + T_CTID_ITEM, (short) link)
                        .putInt(upper + T_INFOMASKS, flags)
                        .put(upper + T_HOFF, (byte) ROW_SIZE);
            }
            page.putInt(Page.HEADER_SIZE + item * Page.LINE_POINTER_SIZE, pointer.word());
        }
        page.putShort(Page.PD_UPPER, (short) upper);
    }

    /// Seven bits to a byte, with the sign in the lowest, so that a small step either way takes one.
    private static void putIf(int present, int value, ByteBuffer out) {
        if (present != 0) {
            int rest = value << 1 ^ value >> 31;
            for (; rest >>> 7 != 0; rest >>>= 7) {
                out.put((byte) (rest | 0x80));
            }
            out.put((byte) rest);
        }
    }

    private static int getIf(int present, ByteBuffer in) {
        int bits = 0;
        for (int shift = 0, next = present == 0 ? 0 : -1; next < 0; shift += 7) {
            next = in.get();
            bits |= (next & 0x7F) << shift;
        }
        return bits >>> 1 ^ -(bits & 1);
    }
}
