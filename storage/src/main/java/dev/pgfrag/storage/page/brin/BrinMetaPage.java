package dev.pgfrag.storage.page.brin;

import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.Tid;
import java.util.stream.IntStream;

/// BrinMetaPageData. The range map takes the blocks from 1 to `lastRevmapPage`.

public record BrinMetaPage(int version, int pagesPerRange, int lastRevmapPage) {
    public static final int SPECIAL_SIZE = 8;
    public static final int MOST_PAGES_PER_RANGE = 131_072;

    private static final int MAGIC = 0xA8109CFA;

    public static BrinMetaPage of(Page page) throws CorruptPageException {
        int at = Page.HEADER_SIZE;
        BrinMetaPage meta = new BrinMetaPage(page.i32(at + 4), page.i32(at + 8), page.i32(at + 12));
        if (page.i32(at) != MAGIC) {
            throw new CorruptPageException(0, "the metapage lacks the magic number of a BRIN index");
        }
        if (meta.pagesPerRange < 1 || meta.pagesPerRange > MOST_PAGES_PER_RANGE || meta.lastRevmapPage < 0) {
            throw new CorruptPageException(0, "the metapage's size of a range or of the range map is impossible");
        }
        return meta;
    }

    /// The bytes of a page for summaries, or for the range map.
    public static int room(int blockSize) {
        return blockSize - Page.HEADER_SIZE - SPECIAL_SIZE;
    }

    public static int rangesPerRevmapPage(int blockSize) {
        return room(blockSize) / IndexTuple.TID_SIZE;
    }

    /// The block of each summary that a page of the range map leads to.
    public static IntStream summaries(Page revmap) {
        return IntStream.range(0, rangesPerRevmapPage(revmap.size()))
                .mapToObj(range -> Tid.at(revmap, Page.HEADER_SIZE + range * IndexTuple.TID_SIZE))
                .filter(summary -> summary.item() != 0)
                .mapToInt(Tid::block);
    }
}
