package dev.pgfrag.advisor.explain;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.forecast.DeadCounts;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.scan.RowSpread;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.age.RowAges;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.TableRows;
import dev.pgfrag.storage.stats.IndexStats;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// What is known of a B-tree and its table, from which the cost of a scan follows.
///
/// @param mostSpareLeaves the most that a rebuild may do away with, by the range of its forecast
/// @param live the entries of live rows
/// @param dead the others, as far as they are known
/// @param scatter the share of leaves whose next leaf is not the next block; null if unknown
/// @param spread null if the rows' places are unknown
/// @param hiddenDisorder the share of rows that may lie in another block than the one before, although `spread` does
///     not say so; null unless that is from a sample of the table
/// @param leaves empty without pages
record IndexProfile(
        Index index,
        Size now,
        Size rebuilt,
        double mostSpareLeaves,
        double live,
        double dead,
        @Nullable Double scatter,
        @Nullable RowSpread spread,
        @Nullable Double hiddenDisorder,
        List<SeenLeaves.Leaf> leaves,
        double tableBlocks) {
    private static final int TABLE_PAGES_FOR_SPREAD = 300;

    /// A row without columns, with its line pointer.
    static final double SMALLEST_ROW = 28;

    /// @param levels the pages on the way from the root to a leaf, both included
    record Size(double leaves, int levels) {}

    /// From whatever a reading offers.
    static IndexProfile of(Reading reading, Forecast forecast, @Nullable SeenLeaves seen) throws IOException {
        Index index = reading.index();
        Inspection inspection = reading.inspection();
        double tableBlocks = (double) index.source().tableSize() / inspection.blockSize();
        // leaf_fragmentation counts only backward links, so it is a floor.
        Double scatter = inspection.order() == null ? inspection.fragmentation() : inspection.scatterPercent();
        double share = TABLE_PAGES_FOR_SPREAD / Math.max(1, tableBlocks);
        List<TableRows.DatedRow> rows = seen == null ? RowAges.dated(index, share) : List.of();
        RowSpread.Tally tally = new RowSpread.Tally();
        rows.forEach(row -> tally.add(row.block(), row.item()));
        Size now = present(inspection, forecast);
        return new IndexProfile(
                index,
                now,
                new Size(forecast.leafPages(), forecast.treeLevel() + 1),
                Math.max(0, now.leaves - forecast.leafPages() + forecast.pages() - forecast.pagesLow()),
                forecast.entries(),
                Objects.requireNonNullElse(forecast.deadEntries(), DeadCounts.unseen(index, null)),
                scatter == null ? null : scatter / 100,
                (seen == null ? tally.spread() : seen.spread()).orElse(null),
                rows.isEmpty() || share >= 1 ? null : shuffled(rows),
                seen == null ? List.of() : seen.leaves(),
                tableBlocks);
    }

    Definition definition() {
        return requireNonNull(index.definition());
    }

    List<String> keys() {
        return NeededIndex.keys(definition());
    }

    int blockSize() {
        return index.source().blockSize();
    }

    /// Unknown rows are taken to be scattered and small. So the index is blamed only for what the table cannot explain,
    /// and no scan is called cheap without proof.
    RowSpread spreadOrWorst() {
        return spread == null ? new RowSpread(1, blockSize() / SMALLEST_ROW) : spread;
    }

    /// The leaves that a rebuild would do away with.
    double spareLeaves() {
        return Math.max(0, now.leaves - rebuilt.leaves);
    }

    /// Whether dead entries take up most of the spare leaves.
    boolean wasteIsDead() {
        return dead > 0 && now.leaves * dead / (live + dead) >= spareLeaves() / 2;
    }

    /// Those that are seen to have no live entry, which VACUUM unlinks.
    double deadLeaves() {
        return now.leaves * leaves.stream().filter(leaf -> leaf.live() == 0).count() / Math.max(1, leaves.size());
    }

    /// How often a scan of so many live entries steps on to another leaf, on average.
    double steps(Size size, double entries) {
        return entries * Math.max(0, size.leaves - 1) / Math.max(1, live);
    }

    /// The chance that two table blocks are on different pages of the visibility map, which has two bits for each.
    double mapChangeShare() {
        return 1 - 1 / Math.max(1, Math.ceil(tableBlocks / (4.0 * (blockSize() - Page.HEADER_SIZE))));
    }

    /// Where only the size is known, the index is taken to have the proportions of its rebuilt twin.
    private static Size present(Inspection inspection, Forecast forecast) {
        IndexStats stats = inspection.stats();
        if (stats != null) {
            return new Size(stats.leafPages(), stats.treeLevel() + 1);
        }
        double leaves = Math.max(0, inspection.pages() - 2);
        int levels = forecast.treeLevel() + 1;
        // A pivot is about as large as an entry, and no page holds more than one for each 20 bytes.
        double fanOut = Math.clamp(
                (double) forecast.entries() / Math.max(1, forecast.leafPages()), 2, inspection.blockSize() / 20.0);
        boolean taller = leaves > forecast.leafPages() && leaves > Math.pow(fanOut, forecast.treeLevel());
        return new Size(leaves, taller ? levels + 1 : levels);
    }

    /// Rows that are shuffled among a few neighbouring blocks seem to be in order if just one of those is sampled. But
    /// then every other one lies before the last within its block.
    private static double shuffled(List<TableRows.DatedRow> rows) {
        long back = IntStream.range(1, rows.size())
                .filter(n -> rows.get(n).block() == rows.get(n - 1).block()
                        && rows.get(n).item() < rows.get(n - 1).item())
                .count();
        return 2.0 * back / rows.size();
    }
}
