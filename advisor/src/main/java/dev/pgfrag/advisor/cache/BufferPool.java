package dev.pgfrag.advisor.cache;

import java.util.Arrays;

/// PostgreSQL's clock sweep over the blocks of one relation. Each use raises a buffer's count; a miss takes a free
/// buffer, or else the hand goes round, lowering counts, until it finds one at zero.
final class BufferPool {
    /// BM_MAX_USAGE_COUNT
    private static final int MAX_USAGE = 5;

    private static final byte ABSENT = -1;

    /// By block rather than by buffer, so that a hit touches one byte.
    private final byte[] usage;

    private final int[] buffers;
    private int filled;
    private int hand;

    BufferPool(long capacity, int blocks) {
        buffers = new int[Math.clamp(capacity, 1, blocks)];
        usage = new byte[blocks];
        Arrays.fill(usage, ABSENT);
    }

    /// Uses a block, and says whether it was a hit.
    boolean use(int block) {
        int count = usage[block];
        if (count != ABSENT) {
            usage[block] = (byte) Math.min(count + 1, MAX_USAGE);
            return true;
        }
        buffers[filled < buffers.length ? filled++ : victim()] = block;
        usage[block] = 1;
        return false;
    }

    private int victim() {
        while (true) {
            int buffer = hand;
            hand = hand + 1 == buffers.length ? 0 : hand + 1;
            if (--usage[buffers[buffer]] == ABSENT) {
                return buffer;
            }
        }
    }
}
