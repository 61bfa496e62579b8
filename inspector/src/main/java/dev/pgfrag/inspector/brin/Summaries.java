package dev.pgfrag.inspector.brin;

import dev.pgfrag.inspector.method.Collector;
import dev.pgfrag.inspector.method.SearchPaths;
import dev.pgfrag.inspector.method.WholePages;
import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.LinePointer;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.page.Strata;
import dev.pgfrag.storage.page.brin.BrinMetaPage;
import dev.pgfrag.storage.page.brin.BrinTuple;
import dev.pgfrag.storage.source.Heap;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// The summaries of a BRIN index: how many, how large, and how wide.
public final class Summaries implements Collector {
    /// Of the table, to compare summaries with their rows.
    private static final int MOST_TABLE_PAGES = 1024;
    private static final int MOST_RANGES = 64;
    /// Fewer say too little of the others.
    private static final int FEWEST_RANGES = 4;
    /// Summaries that together cover their values less often than this cannot cost a lookup much.
    private static final double LEAST_OVERLAP = 2;
    /// Bounds are kept of about this many ranges at most.
    private static final int MOST_BOUNDS = 1 << 16;

    private final @Nullable RangeKey key;
    /// By the range's first block.
    private final TreeMap<Long, RangeKey.Bounds> bounds = new TreeMap<>();
    private @Nullable BrinMetaPage meta;
    private long mapped;
    private long valued;
    private long valuedBytes;
    private long least = Long.MAX_VALUE;
    private long greatest = Long.MIN_VALUE;
    private double widths;
    /// One range in two to the power of this has its bounds kept.
    private int thinning;

    /// How much of the table a lookup of one value reads on average, each as a share.
    public record Selectivity(double now, double rebuilt, int comparedRanges) {}

    Summaries(@Nullable RangeKey key) {
        this.key = key;
    }

    /// Null if the metapage has yet to be written.
    public @Nullable BrinMetaPage meta() {
        return meta;
    }

    /// The ranges that the range map has a summary for.
    public long summarized() {
        return mapped;
    }

    /// Those of the summaries that hold values.
    public long valued() {
        return valued;
    }

    /// Of one of those.
    public double meanBytes() {
        return (double) valuedBytes / Math.max(1, valued);
    }

    @Override
    public synchronized void take(Page page, PageType type) throws CorruptPageException {
        if (type == PageType.META) {
            meta = BrinMetaPage.of(page);
        } else if (type == PageType.REVMAP) {
            mapped += BrinMetaPage.summaries(page).count();
        } else {
            for (int item = 1; item <= page.itemCount(); item++) {
                BrinTuple tuple = new BrinTuple(page, page.linePointer(item));
                if (tuple.pointer().state() != LinePointer.UNUSED && tuple.hasValues()) {
                    take(tuple);
                }
            }
        }
    }

    @Override
    public void finish(WholePages pages, Findings findings) {
        int last = meta == null ? 0 : Math.min(meta.lastRevmapPage(), pages.blockCount());
        for (int block = 1; block <= last; block++) {
            pages.expect(0, "the range map", block, Set.of(PageType.REVMAP), findings);
        }
    }

    @Override
    public void trace(WholePages pages, SearchPaths paths) {
        for (int block = 1; paths.visit(block, PageType.REVMAP); block++) {
            paths.descend(block);
        }
    }

    /// Compares some summaries with the rows of their ranges, if the summaries overlap. A summary only ever widens, and
    /// a rebuild makes it as narrow as the rows are. Empty where that cannot be seen or does not matter.
    public Optional<Selectivity> selectivity(Heap heap) throws IOException {
        double whole = (double) greatest - (double) least;
        if (key == null || meta == null || whole <= 0 || widths < LEAST_OVERLAP * whole) {
            return Optional.empty();
        }
        int perRange = meta.pagesPerRange();
        int count = Math.min(Math.min(MOST_RANGES, bounds.size()), heap.allowance(MOST_TABLE_PAGES) / perRange);
        if (count < FEWEST_RANGES) {
            return Optional.empty();
        }
        List<Map.Entry<Long, RangeKey.Bounds>> ranges = List.copyOf(bounds.entrySet());
        double stated = 0;
        double real = 0;
        int compared = 0;
        try (Relation table = heap.openSparse()) {
            for (int drawn : Strata.draw(ranges.size(), count, 0)) {
                long first = ranges.get(drawn).getKey();
                int[] blocks = LongStream.range(first, Math.min(first + perRange, table.blockCount()))
                        .mapToInt(Math::toIntExact)
                        .toArray();
                RangeKey.Bounds ofRows = key.bounds(table.fetchPages(blocks, Page::new));
                if (ofRows != null) {
                    stated += ranges.get(drawn).getValue().width();
                    real += ofRows.width();
                    compared++;
                }
            }
        }
        double now = widths / valued / whole;
        return compared < FEWEST_RANGES || stated == 0
                ? Optional.empty()
                : Optional.of(new Selectivity(now, Math.max(1.0 / valued, now * real / stated), compared));
    }

    private void take(BrinTuple tuple) {
        valued++;
        valuedBytes += tuple.pointer().length();
        RangeKey.Bounds stated = key == null ? null : key.bounds(tuple);
        if (stated == null) {
            return;
        }
        least = Math.min(least, stated.least());
        greatest = Math.max(greatest, stated.greatest());
        widths += stated.width();
        if (isKept(tuple.firstBlock())) {
            bounds.put(tuple.firstBlock(), stated);
        }
        if (bounds.size() > MOST_BOUNDS) {
            thinning++;
            bounds.keySet().removeIf(block -> !isKept(block));
        }
    }

    /// By Fibonacci hashing, so that the choice does not depend on the order in which pages come.
    private boolean isKept(long block) {
        return Long.numberOfLeadingZeros(block * 0x9E3779B97F4A7C15L) >= thinning;
    }
}
