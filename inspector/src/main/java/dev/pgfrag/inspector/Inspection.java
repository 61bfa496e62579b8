package dev.pgfrag.inspector;

import dev.pgfrag.inspector.pass.Damage;
import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.IndexStats;
import dev.pgfrag.storage.stats.MethodStats;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The measurements of one index. A part is null where the evidence does not give it, and all are for an invalid index
/// whose build never finished.
///
/// @param size of the main fork, in bytes
/// @param stats for a B-tree
/// @param methodStats for the other methods that pgstattuple knows
/// @param kinds empty unless all pages were read
/// @param doubts pages that disagree in files that may lag; see [Findings]
/// @param unlistedFindings how many more there are than `damage` and `doubts` list
/// @param lagging whether so much has yet to be written to the files that the figures mean little
/// @param sampled null unless the figures come from a sample
public record Inspection(
        long size,
        int blockSize,
        @Nullable IndexStats stats,
        @Nullable LeafOrder order,
        @Nullable Shape shape,
        List<Damage> damage,
        List<Damage> doubts,
        long unlistedFindings,
        boolean lagging,
        @Nullable Sampled sampled,
        @Nullable MethodStats methodStats,
        List<PagesOfKind> kinds) {

    /// A server extends a file with zeros at once, and writes the pages later.
    private static final int LAGGING_ZERO_PERCENT = 5;

    /// With the findings that there are by now.
    public static Inspection of(
            Index index,
            IndexStats stats,
            LeafOrder order,
            Shape shape,
            Findings findings,
            int blockSize,
            @Nullable Sampled sampled) {
        long size = stats.indexSize();
        // The version is 0 without a metapage.
        boolean lagging = lags(index, stats.version() != 0, shape.zeroPages(), size / blockSize);
        return new Inspection(
                size,
                blockSize,
                stats,
                order,
                shape,
                findings.damage(),
                findings.doubts(),
                findings.unlisted(),
                lagging,
                sampled,
                null,
                List.of());
    }

    public static boolean lags(Index index, boolean hasFirstPage, long unwrittenPages, long pages) {
        return index.filesMayLag() && (!hasFirstPage || unwrittenPages * 100 > pages * LAGGING_ZERO_PERCENT);
    }

    public Inspection with(List<PagesOfKind> counted) {
        return new Inspection(
                size,
                blockSize,
                stats,
                order,
                shape,
                damage,
                doubts,
                unlistedFindings,
                lagging,
                sampled,
                methodStats,
                counted);
    }

    /// Where the server has done the counting.
    public static Inspection ofFigures(IndexStats stats, int blockSize) {
        return new Inspection(
                stats.indexSize(), blockSize, stats, null, null, List.of(), List.of(), 0, false, null, null, List.of());
    }

    /// Where only the size is known, and perhaps the figures of another method than the B-tree.
    public static Inspection ofSize(long size, int blockSize, @Nullable MethodStats stats) {
        return new Inspection(
                size, blockSize, null, null, null, List.of(), List.of(), 0, false, null, stats, List.of());
    }

    public static Inspection ofFindings(Relation relation, Findings findings) {
        return ofFindings((long) relation.blockCount() * relation.blockSize(), relation.blockSize(), findings);
    }

    /// Where there are no figures.
    public static Inspection ofFindings(long size, int blockSize, Findings findings) {
        return new Inspection(
                size,
                blockSize,
                null,
                null,
                null,
                findings.damage(),
                findings.doubts(),
                findings.unlisted(),
                false,
                null,
                null,
                List.of());
    }

    public @Nullable Double density() {
        return stats == null ? null : stats.avgLeafDensity();
    }

    public @Nullable Double fragmentation() {
        return stats == null ? null : stats.leafFragmentation();
    }

    public @Nullable Double scatterPercent() {
        return order == null ? null : order.scatterPercent();
    }

    /// How many doubts stay about an index in which no damage was found.
    public long doubtCount() {
        return damage.isEmpty() ? doubts.size() + unlistedFindings : 0;
    }

    /// Whether a file that lags has enough of a B-tree to go by.
    public boolean hasWrittenLeaves() {
        return stats != null && stats.version() != 0 && stats.leafPages() > 0;
    }

    public long pages() {
        return size / blockSize;
    }

    /// Marks an [Inspection] as made from a sample, and gives its ranges. Damage was not looked for.
    ///
    /// @param pages how many were drawn
    /// @param tablePages how many of the table and its visibility map were read for dead entries
    /// @param density like the next two in percent, and null if no leaf was drawn
    public record Sampled(
            int pages,
            int tablePages,
            Estimate leafPages,
            Estimate deletedPages,
            @Nullable Estimate density,
            @Nullable Estimate fragmentation,
            @Nullable Estimate scatter) {}

    /// What the pages show beyond pgstatindex's figures.
    ///
    /// @param pagesPerLevel live pages, leaves first
    /// @param fill how many leaves are 0 to 5% full, 5 to 10% and so on
    /// @param zeroPages never written; pgstatindex counts them as internal
    public record Shape(List<Long> pagesPerLevel, List<Long> fill, long zeroPages, long unreadablePages) {
        public static final int FILL_STEP = 5;

        /// The place in `fill` of a leaf with this much of its room free.
        public static int fillStep(int freeSpace, int room) {
            int steps = 100 / FILL_STEP;

            return Math.clamp((long) (room - freeSpace) * steps / room, 0, steps - 1);
        }
    }
}
