package dev.pgfrag.inspector.table;

import dev.pgfrag.storage.index.TableFile;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.Relation;
import java.io.IOException;
import java.util.BitSet;

/// A table's `_vm` fork: two bits for each table page, the lower of which says that all its rows are visible to all.
final class VisibilityMap {
    private static final int PAGES_PER_BYTE = 4;

    private VisibilityMap() {}

    /// The table pages that the map does not vouch for. That is all of them where it is missing or unreadable.
    static BitSet uncovered(TableFile table, int tableBlocks) throws IOException {
        BitSet uncovered = new BitSet(tableBlocks);
        uncovered.set(0, tableBlocks);
        if (tableBlocks == 0 || !table.visibilityMap().exists()) {
            return uncovered;
        }
        try (Relation map = table.visibilityMap().open(table.directory().geometry())) {
            int perPage = (map.blockSize() - Page.HEADER_SIZE) * PAGES_PER_BYTE;
            Page page = new Page();
            for (int block = 0; block < map.blockCount() && (long) block * perPage < tableBlocks; block++) {
                if (map.read(block, page).hasSaneHeader()) {
                    clearVisible(page, uncovered, block * perPage, Math.min(perPage, tableBlocks - block * perPage));
                }
            }
        }
        return uncovered;
    }

    private static void clearVisible(Page page, BitSet uncovered, int first, int count) {
        for (int n = 0; n < count; n++) {
            if ((page.u8(Page.HEADER_SIZE + n / PAGES_PER_BYTE) >>> (2 * (n % PAGES_PER_BYTE)) & 1) != 0) {
                uncovered.clear(first + n);
            }
        }
    }
}
