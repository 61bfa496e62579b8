package dev.pgfrag.advisor.cache;

import dev.pgfrag.inspector.tree.Outline;
import java.util.SplittableRandom;

/// Operations on entries that are drawn by rank. A lookup fetches one entry.
final class DrawnOperations implements Operations {
    // In leaf accesses: enough for ratios that are steady to a few tenths of a point, and few enough for many pools.
    private static final int ACCESSES_PER_LEAF = 10;
    private static final int FEWEST_ACCESSES = 20_000;
    private static final int MOST_ACCESSES = 200_000;
    private static final int FEWEST_OPERATIONS = 100;

    /// Twice round the largest pool that can matter.
    private static final int WARM_ACCESSES_PER_LEAF = 2;

    private final Outline current;
    private final Outline rebuilt;
    private final long entries;
    private final Workload.Draws draws;
    private final long seed;
    private final boolean descending;
    private final double leavesPerOperation;

    DrawnOperations(Outline current, Outline rebuilt, Workload workload, Workload.Draws draws, boolean descending) {
        this.current = current;
        this.rebuilt = rebuilt;
        this.entries = Math.max(1, current.entries());
        this.draws = draws;
        this.seed = workload.seed();
        this.descending = descending;
        double scanned = Math.min(1, (double) workload.length() / (double) entries);
        leavesPerOperation = 1 + workload.scanPercent() / 100 * scanned * current.leafCount();
    }

    @Override
    public int count() {
        return draws.count() != null ? draws.count() : operationsFor(usualAccesses());
    }

    @Override
    public boolean trace(int n, int length, SplittableRandom random, Traces into) {
        long span = Math.clamp(length, 1, entries);
        // Only starts from which the whole range fits.
        long first = draws.distribution().draw(random, entries - span + 1, seed, descending);
        into.current().scan(current.positionOf(first), current.positionOf(first + span - 1));
        into.rebuilt().scan(rebuilt.positionOf(first), rebuilt.positionOf(first + span - 1));
        return true;
    }

    /// Draws alone would take very long to reach the last unpopular leaf.
    @Override
    public int prepareWarm(Traces into) {
        into.current().everything();
        into.rebuilt().everything();
        return operationsFor(Math.max(usualAccesses(), (long) WARM_ACCESSES_PER_LEAF * current.leafCount()));
    }

    private long usualAccesses() {
        return Math.clamp((long) ACCESSES_PER_LEAF * current.leafCount(), FEWEST_ACCESSES, MOST_ACCESSES);
    }

    private int operationsFor(long leafAccesses) {
        return Math.clamp(Math.round((double) leafAccesses / leavesPerOperation), FEWEST_OPERATIONS, Integer.MAX_VALUE);
    }
}
