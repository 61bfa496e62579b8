package dev.pgfrag.inspector.map;

import dev.pgfrag.inspector.SeenPages;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.page.CacheHints;
import dev.pgfrag.storage.page.Page;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A map of some blocks of an index.
///
/// @param ages null unless asked for
public record Picture(PageMap map, @Nullable Ages ages) {

    public static Picture of(SeenPages pages, BlockRange range, int cells, boolean withAges) throws IOException {
        if (range.first() > 0) {
            pages.relation().requireBlock(range.first());
        }
        PageMap map = PageMap.of(pages, range, cells);
        return new Picture(map, withAges ? Ages.read(pages, map) : null);
    }

    /// When the leaves of a [PageMap] last changed, by their LSNs. Only this needs the headers a second time.
    ///
    /// @param recency each cell's mean: 0 oldest, 1 newest, NaN no leaf
    public record Ages(long oldestLsn, long newestLsn, List<Double> recency) {

        static Ages read(SeenPages pages, PageMap map) throws IOException {
            CacheHints hints = pages.relation().hints();
            Page page = new Page();
            long oldest = -1;
            long newest = 0;
            List<Double> means = new ArrayList<>();
            for (PageMap.Cell cell : map.cells()) {
                Workers.checkInterrupt();
                double sum = 0;
                int leaves = 0;
                for (int block = cell.firstBlock(); block <= cell.lastBlock(); block++) {
                    if (pages.type(block).holdsRecords()) {
                        long lsn = pages.relation().peek(block, page).lsn();
                        oldest = Long.compareUnsigned(lsn, oldest) < 0 ? lsn : oldest;
                        newest = Long.compareUnsigned(lsn, newest) > 0 ? lsn : newest;
                        sum += unsigned(lsn);
                        leaves++;
                    }
                }
                means.add(sum / leaves);
                hints.doneWith(cell.firstBlock(), cell.lastBlock() + 1);
            }
            // Readahead reaches beyond the blocks that were asked for.
            hints.doneWith(0, pages.blockCount());
            double start = unsigned(oldest);
            double span = Math.max(1, unsigned(newest - oldest));
            List<Double> recency = means.stream()
                    .map(mean -> Math.clamp((mean - start) / span, 0, 1))
                    .toList();
            return new Ages(means.stream().allMatch(mean -> mean.isNaN()) ? 0 : oldest, newest, recency);
        }

        private static double unsigned(long lsn) {
            return lsn < 0 ? lsn + 0x1p64 : lsn;
        }
    }
}
