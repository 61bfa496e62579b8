package dev.pgfrag.inspector;

import dev.pgfrag.inspector.pass.Damage;
import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.inspector.pass.OpenIndex;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.Relation;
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

    /// From all or some of the pages, with the findings that there are by now.
    ///
    /// @param unwritten the pages that are zero, unless they are so by design
    public static Inspection of(
            OpenIndex open,
            boolean hasFirstPage,
            long unwritten,
            @Nullable IndexStats stats,
            @Nullable LeafOrder order,
            Shape shape,
            @Nullable Sampled sampled,
            @Nullable MethodStats methodStats,
            List<PagesOfKind> kinds) {
        Relation relation = open.relation();
        if (open.index().is(Trait.INVALID) && !hasFirstPage) {
            return ofSize(relation.size(), relation.blockSize());
        }
        boolean incomplete = !hasFirstPage || unwritten * 100 > (long) relation.blockCount() * LAGGING_ZERO_PERCENT;
        return new Inspection(
                relation.size(),
                relation.blockSize(),
                stats,
                order,
                shape,
                open.findings().damage(),
                open.findings().doubts(),
                open.findings().unlisted(),
                incomplete && open.index().filesMayLag(),
                sampled,
                methodStats,
                kinds);
    }

    /// Where the server has done the counting.
    public static Inspection ofFigures(
            long size, int blockSize, @Nullable IndexStats stats, @Nullable MethodStats other) {
        return new Inspection(
                size, blockSize, stats, null, null, List.of(), List.of(), 0, false, null, other, List.of());
    }

    public static Inspection ofSize(long size, int blockSize) {
        return ofFigures(size, blockSize, null, null);
    }

    /// Where there are no figures.
    public static Inspection ofFindings(long size, int blockSize, Findings findings) {
        List<Damage> damage = findings.damage();
        List<Damage> doubts = findings.doubts();
        return new Inspection(
                size, blockSize, null, null, null, damage, doubts, findings.unlisted(), false, null, null, List.of());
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

    /// @param fillPercent their mean; null for pages that hold no items
    public record PagesOfKind(
            PageType kind, long pages, @Nullable Double fillPercent) {}

    /// What the pages show beyond pgstatindex's figures.
    ///
    /// @param pagesPerLevel live pages, leaves first
    /// @param fill how many leaves are 0 to 5% full, 5 to 10% and so on
    /// @param zeroPages never written; pgstatindex counts them as internal
    public record Shape(List<Long> pagesPerLevel, List<Long> fill, long zeroPages, long unreadablePages) {
        public static final int FILL_STEP = 5;
        public static final int FILL_STEPS = 100 / FILL_STEP;

        /// The place in `fill` of a page that is so full, from 0 to 1. A `float` rounds 35% onto its step's start.
        public static int fillStep(double full) {
            return Math.clamp((long) ((float) full * FILL_STEPS), 0, FILL_STEPS - 1);
        }
    }
}
