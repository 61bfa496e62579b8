package dev.pgfrag.inspector.map;

import dev.pgfrag.inspector.SeenPages;
import dev.pgfrag.storage.page.PageType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/// A stretch of an index in physical order, cut into cells of equally many blocks. Its size depends on the cells
/// alone, so it can outlive the reading.
///
/// @param hasOrder only a B-tree's leaves have one
/// @param pagesByKind counts blocks, not cells
public record PageMap(List<Cell> cells, int blocksPerCell, boolean hasOrder, Map<PageType, Integer> pagesByKind) {
    /// @param kind the commonest, except that one unreadable page is enough to show
    /// @param order where its first leaf stands in key order, from 0 to 1; NaN without a leaf. One leaf stands for
    ///     all, because the mean of random places is always the middle, and noise would look calm.
    /// @param fill how full its leaves are on average, from 0 to 1; NaN without a leaf
    public record Cell(int firstBlock, int lastBlock, PageType kind, float order, float fill) {}

    /// The range has to start inside the index.
    @SuppressWarnings("EnumOrdinal") // Never leaves this method.
    public static PageMap of(SeenPages pages, BlockRange range, int mostCells) {
        int end = (int) Math.min(pages.blockCount() - 1, range.last()) + 1;
        int blocksPerCell = Math.max(1, Math.ceilDiv(end - (int) range.first(), mostCells));
        float[] order = keyOrder(pages, (int) range.first(), end, blocksPerCell);
        List<Cell> cells = new ArrayList<>();
        Map<PageType, Integer> pagesByKind = new EnumMap<>(PageType.class);
        for (int first = (int) range.first(), block = first; first < end; first = block) {
            int[] counts = new int[PageType.values().length];
            double used = 0;
            int filled = 0;
            for (; block < end && block - first < blocksPerCell; block++) {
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
            PageType shown = counts[PageType.UNREADABLE.ordinal()] > 0 ? PageType.UNREADABLE : commonest;
            cells.add(new Cell(first, block - 1, shown, order[cells.size()], (float) (used / filled)));
        }
        return new PageMap(List.copyOf(cells), blocksPerCell, pages.leafCount() > 0, pagesByKind);
    }

    public int size() {
        return cells.size();
    }

    public Cell cell(int number) {
        return cells.get(number);
    }

    /// Whether any cell is shaded.
    public boolean showsRecords() {
        return cells.stream().anyMatch(cell -> cell.kind.holdsRecords());
    }

    public boolean shows(PageType kind) {
        return cells.stream().anyMatch(cell -> cell.kind == kind);
    }

    public int pages(PageType kind) {
        return pagesByKind.getOrDefault(kind, 0);
    }

    /// See [Cell#order].
    private static float[] keyOrder(SeenPages pages, int first, int end, int blocksPerCell) {
        float[] order = new float[Math.ceilDiv(end - first, blocksPerCell)];
        int[] lowest = new int[order.length];
        Arrays.fill(order, Float.NaN);
        Arrays.fill(lowest, end);
        for (int position = 0; position < pages.leafCount(); position++) {
            int block = pages.leaf(position);
            int cell = (block - first) / blocksPerCell;
            if (block >= first && block < end && block < lowest[cell]) {
                lowest[cell] = block;
                order[cell] = (float) ((position + 0.5) / pages.leafCount());
            }
        }
        return order;
    }
}
