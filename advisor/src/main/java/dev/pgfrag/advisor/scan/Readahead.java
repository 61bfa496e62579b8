package dev.pgfrag.advisor.scan;

import java.util.BitSet;

/// Linux's readahead for one open file that is read a block at a time, counted in blocks.
///
/// A miss right after the last read, or after cached blocks, opens a window. One block in the window is marked, and
/// reading it starts the next and larger window without waiting. Nothing is ever read ahead backwards.
final class Readahead {
    /// Hears of the blocks to be read, which are neighbours.
    interface Requests {
        void submit(int first, int end);
    }

    private final int largest;
    private final Requests requests;
    private final BitSet cached = new BitSet();
    private final BitSet marked = new BitSet();
    private int previous = -1;
    private int start;
    private int size;
    private int mark = -1;

    /// @param largest the longest window; 1 or less turns readahead off
    Readahead(int largest, Requests requests) {
        this.largest = largest;
        this.requests = requests;
    }

    void read(int block) {
        if (!cached.get(block)) {
            miss(block);
        }
        if (marked.get(block)) {
            marked.clear(block);
            goOn(block);
        }
        previous = block;
    }

    void prefetch(int block) {
        load(block, block + 1);
    }

    private void miss(int block) {
        if (largest > 1 && block == previous + 1) {
            int first = Math.min(largest, largest >= 32 ? 4 : 2);
            open(block, first, block + 1);
            return;
        }
        int history = 0;
        while (history < largest && history < block && cached.get(block - 1 - history)) {
            history++;
        }
        if (history > 1) {
            int length = Math.min(history + 1, largest);
            open(block, length, block + length - 1);
        } else {
            load(block, block + 1);
        }
    }

    private void goOn(int block) {
        if (block == mark) {
            open(start + size, grown(size), start + size);
            return;
        }
        // The mark is an older window's: another stream has been read in between.
        int hole = cached.nextClearBit(block + 1);
        if (hole - block <= largest) {
            open(hole, grown(hole - block + 1), hole);
        }
    }

    private int grown(int length) {
        return Math.min(largest, length < largest / 16 ? 4 * length : 2 * length);
    }

    private void open(int first, int length, int blockToMark) {
        start = first;
        size = length;
        mark = blockToMark;
        if (!cached.get(mark)) {
            marked.set(mark);
        }
        load(first, first + length);
    }

    private void load(int first, int end) {
        for (int block = first; block < end; block++) {
            int from = block;
            while (block < end && !cached.get(block)) {
                block++;
            }
            if (block > from) {
                cached.set(from, block);
                requests.submit(from, block);
            }
        }
    }
}
