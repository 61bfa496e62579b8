package dev.pgfrag.inspector.map;

import dev.pgfrag.inspector.SeenPages;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.page.CacheHints;
import dev.pgfrag.storage.page.Page;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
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
            double[] means = new double[map.cells()];
            for (int cell = 0; cell < means.length; cell++) {
                Workers.checkInterrupt();
                int leaves = 0;
                for (int block = map.firstBlock(cell); block <= map.lastBlock(cell); block++) {
                    if (pages.type(block).holdsRecords()) {
                        long lsn = pages.relation().peek(block, page).lsn();
                        oldest = Long.compareUnsigned(lsn, oldest) < 0 ? lsn : oldest;
                        newest = Long.compareUnsigned(lsn, newest) > 0 ? lsn : newest;
                        means[cell] += unsigned(lsn);
                        leaves++;
                    }
                }
                means[cell] /= leaves;
                hints.doneWith(map.firstBlock(cell), map.lastBlock(cell) + 1);
            }
            // Readahead reaches beyond the blocks that were asked for.
            hints.doneWith(0, pages.relation().blockCount());
            List<Double> recency = new ArrayList<>();
            for (double mean : means) {
                recency.add(Math.clamp((mean - unsigned(oldest)) / Math.max(1, unsigned(newest - oldest)), 0, 1));
            }
            return new Ages(Arrays.stream(means).allMatch(Double::isNaN) ? 0 : oldest, newest, List.copyOf(recency));
        }

        private static double unsigned(long lsn) {
            return lsn < 0 ? lsn + 0x1p64 : lsn;
        }
    }
}
