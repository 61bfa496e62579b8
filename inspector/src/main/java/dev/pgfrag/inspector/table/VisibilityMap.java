package dev.pgfrag.inspector.table;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.source.Heap;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.TableFile;
import dev.pgfrag.storage.source.TableLoad;
import java.io.IOException;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/// A table's `_vm` fork: two bits for each table page, the lower of which says that all its rows are visible to all.
public final class VisibilityMap {
    private static final int PAGES_PER_BYTE = 4;
    private static final int PAGES_PER_WORD = PAGES_PER_BYTE * Long.BYTES;
    private static final long ALL_VISIBLE = 0x5555_5555_5555_5555L;

    private VisibilityMap() {}

    /// Files do not tell whether hint bits will be logged, nor whether a VACUUM will freeze, so both are assumed. Null
    /// where the table's file is not known.
    public static @Nullable TableLoad load(Index index) throws IOException {
        TableFile table = index.source().heap().flatMap(Heap::whole).orElse(null);
        if (table == null) {
            return null;
        }
        long bytes = table.firstSegment().forkSize();
        int blockSize = index.source().blockSize();
        long unsettled;
        try {
            unsettled = (long) uncovered(table, (int) (bytes / blockSize)).cardinality() * blockSize;
        } catch (ReadException _) {
            unsettled = bytes;
        }
        return bytes == 0 ? null : new TableLoad(bytes, null, unsettled, bytes + index.listedSize());
    }

    /// The table pages that the map does not vouch for. That is all of them where it is missing or half written.
    static BitSet uncovered(TableFile table, int tableBlocks) throws IOException {

        BitSet uncovered = new BitSet(tableBlocks);
        uncovered.set(0, tableBlocks);
        if (tableBlocks == 0 || !table.visibilityMap().exists()) {
            return uncovered;
        }
        try (Relation map = table.visibilityMap().open(table.directory().geometry(), Throttle.NONE)) {
            int perPage = blocksPerPage(map.blockSize());
            Page page = new Page();
            for (int block = 0; block < map.blockCount() && (long) block * perPage < tableBlocks; block++) {
                if (TablePages.isSound(map.read(block, page), table)) {
                    clearVisible(page, uncovered, block * perPage, Math.min(perPage, tableBlocks - block * perPage));
                }
            }
        } catch (CorruptPageException e) {
            throw new ReadException("block " + e.block() + " of its visibility map: " + e.problem(), e);
        }
        return uncovered;
    }

    static int blocksPerPage(int blockSize) {
        return (blockSize - Page.HEADER_SIZE) * PAGES_PER_BYTE;
    }

    /// Of the `n`th table page that a page of the map covers.
    static boolean isAllVisible(Page page, int n) {
        return (page.u8(Page.HEADER_SIZE + n / PAGES_PER_BYTE) >>> (2 * (n % PAGES_PER_BYTE)) & 1) != 0;
    }

    /// A word at a time, as most pages are like their neighbours.
    private static void clearVisible(Page page, BitSet uncovered, int first, int count) {
        for (int start = 0; start < count; start += PAGES_PER_WORD) {
            long visible = page.i64(Page.HEADER_SIZE + start / PAGES_PER_BYTE) & ALL_VISIBLE;
            if (visible == ALL_VISIBLE) {
                uncovered.clear(first + start, first + start + PAGES_PER_WORD);
            } else {
                for (; visible != 0; visible &= visible - 1) {
                    uncovered.clear(first + start + Long.numberOfTrailingZeros(visible) / 2);
                }
            }
        }
    }
}
