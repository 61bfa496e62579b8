package dev.pgfrag.inspector.map;

import dev.pgfrag.inspector.SeenPages;
import dev.pgfrag.storage.page.PageType;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;

/// A stretch of an index in physical order, cut into cells of equally many blocks. Its size depends on the cells
/// alone, so it can outlive the reading.
public final class PageMap {
    private final int firstBlock;
    private final int blocks;
    private final int blocksPerCell;
    private final boolean ordered;
    private final PageType[] kinds;
    private final float[] order;
    private final float[] fill;
    private final Map<PageType, Integer> pagesByKind = new EnumMap<>(PageType.class);

    private PageMap(SeenPages pages, int firstBlock, int blocks, int mostCells) {
        this.firstBlock = firstBlock;
        this.blocks = blocks;
        ordered = pages.leafCount() > 0;
        blocksPerCell = Math.max(1, Math.ceilDiv(blocks, mostCells));
        kinds = new PageType[Math.ceilDiv(blocks, blocksPerCell)];
        order = new float[kinds.length];
        fill = new float[kinds.length];
        for (int cell = 0; cell < kinds.length; cell++) {
            summarise(cell, pages);
        }
        placeInKeyOrder(pages);
    }

    /// The range has to start inside the index.
    public static PageMap of(SeenPages pages, BlockRange range, int mostCells) {
        long last = Math.min(pages.relation().blockCount() - 1, range.last());
        return new PageMap(pages, (int) range.first(), (int) (last - range.first() + 1), mostCells);
    }

    public int cells() {
        return kinds.length;
    }

    public int blocksPerCell() {
        return blocksPerCell;
    }

    public int firstBlock(int cell) {
        return firstBlock + cell * blocksPerCell;
    }

    public int lastBlock(int cell) {
        return firstBlock + (int) Math.min(blocks, (cell + 1L) * blocksPerCell) - 1;
    }

    /// The commonest in the cell, except that one unreadable page is enough to show.
    public PageType kind(int cell) {
        return kinds[cell];
    }

    /// Where the cell's first leaf stands in key order, from 0 to 1; NaN without a leaf.
    ///
    /// One leaf stands for all, because the mean of random places is always the middle, and noise would look calm.
    public double order(int cell) {
        return order[cell];
    }

    /// How full the cell's leaves are on average, from 0 to 1; NaN without a leaf.
    public double fill(int cell) {
        return fill[cell];
    }

    /// Only a B-tree's leaves have an order.
    public boolean hasOrder() {
        return ordered;
    }

    /// Whether any cell is shaded.
    public boolean showsRecords() {
        return Arrays.stream(kinds).anyMatch(PageType::holdsRecords);
    }

    /// Counts blocks, not cells.
    public int pages(PageType kind) {
        return pagesByKind.getOrDefault(kind, 0);
    }

    public boolean shows(PageType kind) {
        return Arrays.asList(kinds).contains(kind);
    }

    @SuppressWarnings("EnumOrdinal") // Never leaves this method.
    private void summarise(int cell, SeenPages pages) {
        int[] counts = new int[PageType.values().length];
        double used = 0;
        int filled = 0;
        for (int block = firstBlock(cell); block <= lastBlock(cell); block++) {
            PageType kind = pages.type(block);
            counts[kind.ordinal()]++;
            used += kind.holdsRecords() ? pages.fill(block) : 0;
            filled += kind.holdsRecords() ? 1 : 0;
        }
        PageType commonest = PageType.LEAF;
        for (PageType kind : PageType.values()) {
            pagesByKind.merge(kind, counts[kind.ordinal()], Integer::sum);
            commonest = counts[kind.ordinal()] > counts[commonest.ordinal()] ? kind : commonest;
        }
        kinds[cell] = counts[PageType.UNREADABLE.ordinal()] > 0 ? PageType.UNREADABLE : commonest;
        fill[cell] = (float) (used / filled);
    }

    private void placeInKeyOrder(SeenPages pages) {
        int[] lowest = new int[cells()];
        Arrays.fill(lowest, Integer.MAX_VALUE);
        Arrays.fill(order, Float.NaN);
        for (int position = 0; position < pages.leafCount(); position++) {
            int offset = pages.leaf(position) - firstBlock;
            int cell = offset / blocksPerCell;
            if (offset >= 0 && offset < blocks && offset < lowest[cell]) {
                lowest[cell] = offset;
                order[cell] = (float) ((position + 0.5) / pages.leafCount());
            }
        }
    }
}
