package dev.pgfrag.advisor.cache;

/// How many drawn operations suit an index.
record DrawCounts(int leaves, double leavesPerOperation) {
    // In leaf accesses: enough for ratios that are steady to a few tenths of a point, and few enough for many pools.
    private static final int ACCESSES_PER_LEAF = 10;
    private static final int FEWEST_ACCESSES = 20_000;
    private static final int MOST_ACCESSES = 200_000;
    private static final int FEWEST_OPERATIONS = 100;

    /// Twice round the largest pool that can matter.
    private static final int WARM_ACCESSES_PER_LEAF = 2;

    int counted(Workload.Draws draws) {
        return draws.count() != null ? draws.count() : operationsFor(usualAccesses());
    }

    int warming() {
        return operationsFor(Math.max(usualAccesses(), (long) WARM_ACCESSES_PER_LEAF * leaves));
    }

    private long usualAccesses() {
        return Math.clamp((long) ACCESSES_PER_LEAF * leaves, FEWEST_ACCESSES, MOST_ACCESSES);
    }

    private int operationsFor(long leafAccesses) {
        return Math.clamp(Math.round((double) leafAccesses / leavesPerOperation), FEWEST_OPERATIONS, Integer.MAX_VALUE);
    }
}
