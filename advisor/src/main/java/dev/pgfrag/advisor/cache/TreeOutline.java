package dev.pgfrag.advisor.cache;

import dev.pgfrag.advisor.forecast.BuildListener;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// A B-tree without its keys: which leaf holds the entry of each rank, and which pages lead down to it. Ranks count
/// live entries in key order from 0, so a rank means the same row in an index and in its rebuilt twin.
final class TreeOutline {
    /// The parent of the page where descents start.
    static final int NO_PARENT = 0;

    private final int[] leaves;
    private final long[] firstRanks;
    private final int[] parents;
    private final byte[] levels;
    private final int height;

    /// The first two arrays go by a leaf's position in key order, the other two by block.
    TreeOutline(int[] leaves, long[] firstRanks, int[] parents, byte[] levels) {
        this.leaves = leaves;
        this.firstRanks = firstRanks;
        this.parents = parents;
        this.levels = levels;
        height = IntStream.range(0, levels.length).map(this::level).max().orElse(0);
    }

    int blockCount() {
        return levels.length;
    }

    int leafCount() {
        return leaves.length;
    }

    int height() {
        return height;
    }

    int leaf(int position) {
        return leaves[position];
    }

    int level(int block) {
        return levels[block];
    }

    int parent(int block) {
        return parents[block];
    }

    long firstRank(int position) {
        return firstRanks[position];
    }

    /// The position of the leaf with this entry; the outermost leaf for a rank beyond either end.
    int positionOf(long rank) {
        return lastNotAbove(firstRanks, rank);
    }

    /// The last, because an empty leaf shares its first rank with the next one.
    private static int lastNotAbove(long[] ranks, long rank) {
        int low = 0;
        int high = ranks.length - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (ranks[middle] <= rank) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    /// Takes down the pages of a simulated build.
    static final class OfBuild implements BuildListener {
        private record Level(IntStream.Builder blocks, LongStream.Builder firstRanks) {}

        private final List<Level> built = new ArrayList<>();
        private int blockCount = 1;

        @Override
        public void opened(int block, int level, long firstEntry) {
            if (level == built.size()) {
                built.add(new Level(IntStream.builder(), LongStream.builder()));
            }
            built.get(level).blocks.add(block);
            built.get(level).firstRanks.add(firstEntry);
            blockCount = block + 1;
        }

        TreeOutline finish() {
            int[] parents = new int[blockCount];
            byte[] levels = new byte[blockCount];
            int[] above = {};
            long[] ranksAbove = {};
            for (int level = built.size() - 1; level >= 0; level--) {
                int[] blocks = built.get(level).blocks.build().toArray();
                long[] ranks = built.get(level).firstRanks.build().toArray();
                for (int n = 0; n < blocks.length; n++) {
                    levels[blocks[n]] = (byte) level;
                    parents[blocks[n]] = above.length == 0 ? NO_PARENT : above[lastNotAbove(ranksAbove, ranks[n])];
                }
                above = blocks;
                ranksAbove = ranks;
            }
            return new TreeOutline(above, ranksAbove, parents, levels);
        }
    }
}
