package dev.pgfrag.storage.page.gin;

import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.Tid;
import org.jspecify.annotations.Nullable;

/// GIN's encoding of ascending TIDs, as in ginpostinglist.c. Each TID is taken as one number. A segment has its first
/// TID in full, and then the steps from each to the next, in seven bits to a byte.
public final class PostingList {
    /// The first TID, and the number of bytes that follow.
    public static final int SEGMENT_HEADER_SIZE = IndexTuple.TID_SIZE + Short.BYTES;

    private static final int ITEM_BITS = 11;

    /// No row's number has more.
    public static final int NUMBER_BITS = Integer.SIZE + ITEM_BITS;

    private static final int STEP_BITS = 7;
    private static final int MORE = 1 << STEP_BITS;

    private PostingList() {}

    public static long number(Tid tid) {
        return Integer.toUnsignedLong(tid.block()) << ITEM_BITS | item(tid.item());
    }

    public static int block(long number) {
        return (int) (number >>> ITEM_BITS);
    }

    public static int item(long number) {
        return (int) number & ((1 << ITEM_BITS) - 1);
    }

    public static int stepBytes(long step) {
        return step < MORE ? 1 : (Long.SIZE + STEP_BITS - 1 - Long.numberOfLeadingZeros(step)) / STEP_BITS;
    }

    /// Of a segment whose steps take so many bytes.
    public static int segmentSize(int stepBytes) {
        return SEGMENT_HEADER_SIZE + (stepBytes + 1 & ~1);
    }

    /// Where the segment at `start` ends, which has to be by `limit`.
    static int segmentEnd(Page page, int start, int limit) throws CorruptPageException {
        int end = start + SEGMENT_HEADER_SIZE;
        if (end <= limit) {
            end = start + segmentSize(page.u16(start + IndexTuple.TID_SIZE));
        }
        if (end > limit) {
            throw corrupt(page, start, "is longer than its room");
        }
        return end;
    }

    /// Decodes the segments from `start` to `limit`, and returns the number of their rows.
    static int decode(Page page, int start, int limit, long @Nullable [] into) throws CorruptPageException {
        int count = 0;
        long number = -1;
        for (int segment = start, next; segment < limit; segment = next) {
            next = segmentEnd(page, segment, limit);
            long first = number(Tid.at(page, segment));
            if (first <= number) {
                throw corrupt(page, segment, "is out of order");
            }
            number = first;
            put(into, count++, number);
            int at = segment + SEGMENT_HEADER_SIZE;
            int end = at + page.u16(segment + IndexTuple.TID_SIZE);
            while (at < end) {
                int last = page.u8(at++);
                long step = last & (MORE - 1);
                for (int shift = STEP_BITS; last >= MORE && at < end && shift < NUMBER_BITS; shift += STEP_BITS) {
                    last = page.u8(at++);
                    step |= (long) (last & (MORE - 1)) << shift;
                }
                number += step;
                if (last >= MORE || step == 0 || number >>> NUMBER_BITS != 0) {
                    throw corrupt(page, segment, "does not decode");
                }
                put(into, count++, number);
            }
        }
        return count;
    }

    /// The plain TIDs of PostgreSQL 9.3 and earlier, which pg_upgrade leaves as they are.
    static int decodePlain(Page page, int start, int count, long @Nullable [] into) {
        for (int n = 0; n < count; n++) {
            put(into, n, number(Tid.at(page, start + n * IndexTuple.TID_SIZE)));
        }
        return count;
    }

    private static void put(long @Nullable [] into, int place, long number) {
        if (into != null) {
            into[place] = number;
        }
    }

    private static CorruptPageException corrupt(Page page, int offset, String problem) {
        return page.corrupt("the posting list at offset " + offset + " " + problem);
    }
}
