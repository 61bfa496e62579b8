package dev.pgfrag.storage.page;

import java.io.IOException;

/// A table's `_fsm` fork: a tree of pages, of which the lowest have one byte for each table page. VACUUM brings it up
/// to date, and it is not WAL-logged, so it gives an estimate.
public final class FreeSpaceMap {
    /// The nodes follow the page header and `fp_next_slot`.
    private static final int FIRST_NODE = Page.HEADER_SIZE + Integer.BYTES;

    /// A node counts free space in so many parts of a page.
    private static final int CATEGORIES = 256;

    /// With fewer slots on a page, three levels do not reach all 2^32 blocks.
    private static final int FEWEST_SLOTS_OF_THREE_LEVELS = 1626;

    private FreeSpaceMap() {}

    /// Pages of the map that are missing or garbled count as full table pages.
    public static long freeBytes(Relation map, long tableBlocks) throws IOException {
        int firstSlot = FIRST_NODE + map.blockSize() / 2 - 1;
        int slots = map.blockSize() - firstSlot;
        long categories = 0;
        Page page = new Page();
        for (long n = 0; n * slots < tableBlocks && blockOf(n, slots) < map.blockCount(); n++) {
            if (map.read((int) blockOf(n, slots), page).hasSaneHeader()) {
                for (int slot = 0; slot < Math.min(slots, tableBlocks - n * slots); slot++) {
                    categories += page.u8(firstSlot + slot);
                }
            }
        }
        return categories * (map.blockSize() / CATEGORIES);
    }

    /// The block of the `n`th page of the lowest level. Each page lies before those below it.
    private static long blockOf(long n, int slots) {
        long block = n;
        long above = n;
        for (int level = slots < FEWEST_SLOTS_OF_THREE_LEVELS ? 3 : 2; level > 0; level--) {
            above /= slots;
            block += above + 1;
        }
        return block;
    }
}
