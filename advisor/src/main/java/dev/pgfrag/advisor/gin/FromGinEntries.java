package dev.pgfrag.advisor.gin;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.forecast.Basis;
import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.advisor.forecast.DeadCounts;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.Inspection.Shape;
import dev.pgfrag.inspector.gin.GinEntries;
import dev.pgfrag.inspector.table.DeadRows;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.Activity;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/// Forecasts a rebuild by simulating it on the index's own entries, and widens the range for what they do not show.
final class FromGinEntries {
    // The errors of the simulation itself: of one pass, of several flushes, and of flushes that rest on a sample.
    private static final double ONE_PASS = 0.005;
    private static final double FLUSHED = 0.04;
    private static final double SAMPLED = 0.06;

    /// Of the dead entries that a sample of the table stands for.
    private static final double SAMPLED_DEATHS = 0.15;

    /// To tell the rows of a partial index from its entries, a row is taken to have at most so many.
    private static final double KEYS_OF_A_ROW = 20;

    private final Index index;
    private final GinEntries entries;
    private final List<Caveat> caveats = new ArrayList<>();
    private double pages;
    private double low;
    private double high;

    private FromGinEntries(Index index, GinEntries entries) {
        this.index = index;
        this.entries = entries;
    }

    static Forecast forecast(Index index, Inspection now, GinEntries entries, BuildMemory memory) throws IOException {
        FromGinEntries range = new FromGinEntries(index, entries);
        GinBuild build = range.simulate(now.blockSize(), memory);
        range.allowForLongList(build, now.blockSize());
        double live = range.allowForDeadRows(build);
        if (index.filesMayLag() || !now.doubts().isEmpty()) {
            range.allowForLag(requireNonNull(now.shape()));
        }
        double all = build.rows() + entries.pending().skippedTuples();
        Long dead = entries.deadRows() == null && live == 1
                ? null
                : Long.valueOf(build.deadRows() + Math.round((1 - live) * all));
        double used = build.usedBytes() * range.pages / build.pages();
        return new GinSize(range.pages, range.low, range.high, used, live * all, build.insertions())
                .forecast(index, Basis.ENTRIES, dead, List.copyOf(range.caveats));
    }

    private GinBuild simulate(int blockSize, BuildMemory memory) throws IOException {
        Allocations allocations = Allocations.of(index.version());
        GinBuild onePass = GinBuild.of(entries, blockSize, allocations, Flushes.ONE);
        long gathered = onePass.allocated() + allocations.ofBatches((double) onePass.keys());
        GinBuild build = onePass;
        double error = ONE_PASS;
        if (memory.flushes((double) gathered)) {
            Flushes flushes = Flushes.find(entries, onePass.rows(), allocations, memory.bytes());
            build = GinBuild.of(entries, blockSize, allocations, flushes);
            // Keys in an unknown order may fill each other's pages, or not.
            error = (flushes.sampled() ? SAMPLED : FLUSHED)
                    + (1 - BuildMemory.FULLEST)
                            * entries.pending().unordered()
                            / Math.max(entries.pending().unordered() + 1, build.keys());
        }
        pages = (double) build.pages();
        low = pages * (1 - error);
        high = pages * (1 + error);
        if (memory.leavesDoubt((double) gathered)) {
            low = Math.min(low, onePass.pages() - (1 - BuildMemory.FULLEST) * onePass.entryPages());
            high = Math.max(high, onePass.pages() + (BuildMemory.EMPTIEST - 1) * onePass.entryPages());
        }
        caveats.addAll(memory.caveats((double) gathered));
        return build;
    }

    /// Each tuple that was left out may be one more step of a list, or a key of its own in a half-empty page.
    private void allowForLongList(GinBuild build, int blockSize) {
        double most = 3.5 * entries.pending().skippedBytes() / blockSize;
        pages += Math.min(most, pages * entries.pending().skippedTuples() / Math.max(1, build.rows()));
        high += most;
        if (most > 0) {
            caveats.add(Caveat.Plain.LONG_PENDING_LIST);
        }
    }

    /// Returns the share of the simulated entries that is likely to be live.
    private double allowForDeadRows(GinBuild build) {
        DeadRows found = entries.deadRows();
        Activity.Rows counted = index.countedRows();
        if (found == null) {
            caveats.add(
                    counted == null || counted.dead() == 0
                            ? DeadCounts.whyUnread(index)
                            : Caveat.Plain.DEAD_ROWS_COUNTED);
        } else if (found.isSampled()) {
            double unsure = SAMPLED_DEATHS * build.deadRows() / Math.max(1, build.rows());
            low *= Math.max(0, 1 - unsure);
            high *= 1 + unsure;
            caveats.add(Caveat.Plain.TABLE_SAMPLED);
        }
        if (counted == null) {
            low *= found == null || found.undecided() > 0 ? 1 - DeadCounts.UNCOUNTED_SHARE : 1;
            return 1;
        }
        long unseen = DeadCounts.unseen(index, found) + (found == null ? 0 : found.undecided());
        double share = (double) unseen / Math.max(1, counted.live() + unseen);
        // A partial index may hold every dead row.
        low *= 1 - Math.min(1, index.is(Trait.PARTIAL) ? KEYS_OF_A_ROW * unseen / Math.max(1, build.rows()) : share);
        if (found != null) {
            return 1;
        }
        pages *= 1 - share;
        return 1 - share;
    }

    /// A page that the file does not show yet is no bloat. It may be full of new keys, which a build spreads over two.
    private void allowForLag(Shape shape) {
        long unwritten = shape.zeroPages() + shape.unreadablePages();
        pages += unwritten;
        high += 3.0 * unwritten;
        caveats.add(Caveat.Plain.UNSETTLED_PAGES);
    }
}
