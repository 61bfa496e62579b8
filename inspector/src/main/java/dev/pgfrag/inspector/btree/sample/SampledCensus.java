package dev.pgfrag.inspector.btree.sample;

import dev.pgfrag.inspector.Estimate;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.Inspection.Sampled;
import dev.pgfrag.inspector.Inspection.Shape;
import dev.pgfrag.inspector.LeafOrder;
import dev.pgfrag.inspector.btree.sample.PageSample.SampledPage;
import dev.pgfrag.inspector.outline.Outline;
import dev.pgfrag.inspector.pass.OpenIndex;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.btree.BTreePage;
import dev.pgfrag.storage.page.btree.MetaPage;
import dev.pgfrag.storage.stats.IndexStats;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/// Scales a sample's pages up to the figures of the whole index.
record SampledCensus(OpenIndex open, PageSample sample, SampledOrder links) {
    Inspection inspection() {
        MetaPage meta = sample.meta();
        double[] leaves = sample.perLeaf(_ -> 1);
        ServerVersion version = open.index().version();
        Estimate density = Estimate.percent(
                sample.perLeaf(leaf ->
                        fullness(IndexStats.reportedFreeSpace(leaf.page().freeSpace(), version))),
                leaves);
        Estimate fragmentation = Estimate.percent(linksThat(SampledCensus::isBackward), leaves);
        Estimate scatter = Estimate.percent(linksThat(leaf -> !isSequential(leaf)), linksThat(_ -> true));
        Estimate leafPages = pagesOf(PageType.LEAF);
        Estimate deleted = pagesOf(PageType.DELETED);
        long leafCount = Math.round(leafPages.value());
        List<Long> levels = levels(leafCount);
        long zero = count(PageType.ZERO);
        IndexStats stats = new IndexStats(
                meta.version(),
                meta.level(),
                open.relation().size(),
                Integer.toUnsignedLong(meta.root()),
                levels.stream().skip(1).mapToLong(Long::longValue).sum() + zero,
                leafCount,
                count(PageType.HALF_DEAD),
                count(PageType.DELETED),
                density == null ? null : IndexStats.round(density.value()),
                fragmentation == null ? null : IndexStats.round(fragmentation.value()));
        int tablePages = sample.followed().pagesRead();
        Sampled ranges = new Sampled(sample.drawn(), tablePages, leafPages, deleted, density, fragmentation, scatter);
        Shape shape = new Shape(levels, fill(), zero, count(PageType.UNREADABLE));
        return Inspection.of(open, meta.version() != 0, zero, stats, order(leafCount), shape, ranges, null, List.of());
    }

    private LeafOrder order(long leaves) {

        long sequential = Math.min(scaled(linksThat(this::isSequential)), Math.max(0, leaves - 1));
        return new LeafOrder(
                sequential,
                scaled(linksThat(leaf -> !isBackward(leaf) && !isSequential(leaf))),
                scaled(linksThat(SampledCensus::isBackward)),
                scaled(linksThat(leaf -> isBackward(leaf) && links.isAdjacent(leaf))),
                leaves - sequential,
                null);
    }

    /// Every level has a page, whether or not one was drawn.
    private List<Long> levels(long leaves) {
        List<Long> levels = new ArrayList<>(List.of(leaves));
        int top = Math.min(sample.meta().level(), Outline.MAX_LEVEL);
        for (int level = 1; level <= top; level++) {
            int wanted = level;
            long pages = scaled(pagesThat(page -> page.kind() == PageType.INTERNAL && page.level() == wanted));
            levels.add(level == top ? 1 : Math.max(1, pages));
        }
        return List.copyOf(levels);
    }

    private List<Long> fill() {
        long[] drawn = new long[Shape.FILL_STEPS];
        for (SampledLeaf leaf : sample.leaves()) {
            drawn[Shape.fillStep(fullness(leaf.page().freeSpace()))]++;
        }
        return Arrays.stream(drawn)
                .mapToObj(count -> Math.round(count * sample.weight()))
                .toList();
    }

    private double fullness(double freeBytes) {
        return 1 - freeBytes / BTreePage.room(open.relation().blockSize());
    }

    private static boolean isBackward(BTreePage leaf) {
        return leaf.right() <= leaf.block();
    }

    private boolean isSequential(BTreePage leaf) {
        return !isBackward(leaf) && links.isAdjacent(leaf);
    }

    private double[] linksThat(Predicate<BTreePage> test) {
        return sample.perLeaf(leaf -> links.hasLink(leaf.page()) && test.test(leaf.page()) ? 1 : 0);
    }

    private double[] pagesThat(Predicate<SampledPage> test) {
        return sample.pages().stream()
                .mapToDouble(page -> test.test(page) ? 1 : 0)
                .toArray();
    }

    private Estimate pagesOf(PageType kind) {
        return Estimate.total(pagesThat(page -> page.kind() == kind), sample.weight(), 1);
    }

    private long count(PageType kind) {
        return Math.round(pagesOf(kind).value());
    }

    private long scaled(double[] values) {
        return Math.round(Arrays.stream(values).sum() * sample.weight());
    }
}
