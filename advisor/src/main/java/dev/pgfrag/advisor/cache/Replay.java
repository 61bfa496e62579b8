package dev.pgfrag.advisor.cache;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A workload's outcome in the model of the buffer pool, for an index and for its rebuilt twin.
///
/// @param buffers the size of the pool, in bytes
/// @param rebuilt null for an index that is no B-tree
/// @param curve leaf hit ratios in warm pools of rising size
public record Replay(
        Workload workload,
        Counts counts,
        long buffers,
        Outcome current,
        @Nullable Outcome rebuilt,
        List<Point> curve) {
    /// The leaf hit ratios that memory is sized for.
    public static final List<Integer> GOALS = List.of(90, 99);

    /// The counted operations.
    ///
    /// @param absent those whose key is not in the index
    public record Counts(int lookups, int scans, int absent) {}

    /// @param workingSet the bytes of the leaves that the counted operations touch
    /// @param needs one for each of [#GOALS]
    public record Outcome(AccessesByLevel accesses, long workingSet, List<Need> needs) {}

    /// The smallest warm pool that reaches a leaf hit ratio.
    ///
    /// @param bytes null if none does
    public record Need(int percent, @Nullable Long bytes) {}

    /// A ratio is null for a tree without leaves.
    public record Point(
            long buffers,
            @Nullable Double current,
            @Nullable Double rebuilt) {}

    /// The accesses of one replay, each counted for the page that it was to.
    ///
    /// @param levels leaves first
    public record AccessesByLevel(Accesses metapage, List<Accesses> levels) {
        public Accesses leaf() {
            return levels.getFirst();
        }

        /// The metapage and the internal pages.
        public Accesses metadata() {
            return levels.stream().skip(1).reduce(metapage, Accesses::plus);
        }

        public Accesses overall() {
            return metadata().plus(leaf());
        }
    }
}
