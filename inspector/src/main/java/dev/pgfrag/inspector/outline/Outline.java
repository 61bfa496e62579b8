package dev.pgfrag.inspector.outline;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// An index without its keys: which leaf holds the entry of each rank, and which pages lead down to it. Ranks count
/// live entries in key order from 0, so a rank means the same row in an index and in its rebuilt twin.
///
/// It holds no page, so it outlives the open relation.
public final class Outline {
    /// No parent. Descents never lead to block 0.
    public static final int NONE = 0;

    /// Nothing real comes near: three items a page reach 2^32 blocks in 21 levels.
    public static final int MAX_LEVEL = 100;

    // By a leaf's position in key order. The ranks have one more element, which is the number of all entries.
    private final int[] leaves;
    private final long[] firstRanks;

    // By block.
    private final int[] parents;
    private final byte[] levels;

    private final int height;

    public Outline(int[] leaves, long[] firstRanks, int[] parents, byte[] levels) {
        this.leaves = leaves;
        this.firstRanks = firstRanks;
        this.parents = parents;
        this.levels = levels;
        height = IntStream.range(0, levels.length).map(this::level).max().orElse(0);
    }

    /// The same leaves, each moved to the place among them that its keys call for.
    public Outline ordered() {
        int[] sorted = leaves.clone();
        Arrays.sort(sorted);
        int[] moved = parents.clone();
        for (int position = 0; position < leaves.length; position++) {
            moved[sorted[position]] = parents[leaves[position]];
        }
        return new Outline(sorted, firstRanks, moved, levels);
    }

    public int blockCount() {
        return levels.length;
    }

    public int leafCount() {
        return leaves.length;
    }

    public long entries() {
        return firstRanks[leaves.length];
    }

    public int height() {
        return height;
    }

    public int leaf(int position) {
        return leaves[position];
    }

    public int level(int block) {
        return levels[block];
    }

    /// [#NONE] for the page where descents start.
    public int parent(int block) {
        return parents[block];
    }

    /// The internal pages on the way to a leaf, from the top.
    public List<Integer> descent(int position) {
        List<Integer> path = new ArrayList<>();
        for (int block = parents[leaves[position]]; block != NONE; block = parents[block]) {
            path.addFirst(block);
        }
        return path;
    }

    /// The position after the last leaf gives the number of entries.
    public long firstRank(int position) {
        return firstRanks[position];
    }

    /// The position of the leaf with this entry; the outermost leaf for a rank beyond either end.
    public int positionOf(long rank) {
        return lastNotAbove(firstRanks, leaves.length, rank);
    }

    /// The last, because an empty leaf shares its first rank with the next one.
    private static int lastNotAbove(long[] ranks, int count, long rank) {
        int low = 0;
        int high = count - 1;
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

    /// Takes down the pages of a tree that is being built.
    public static final class Builder {
        private record Level(IntStream.Builder blocks, LongStream.Builder firstRanks) {}

        private final List<Level> built = new ArrayList<>();
        private int blockCount = 1;

        /// Pages come in block order.
        ///
        /// @param firstRank that of the first entry on or below the page
        public void add(int block, int level, long firstRank) {
            if (level == built.size()) {
                built.add(new Level(IntStream.builder(), LongStream.builder()));
            }
            built.get(level).blocks.add(block);
            built.get(level).firstRanks.add(firstRank);
            blockCount = block + 1;
        }

        public Outline build(long entries) {
            int[] parents = new int[blockCount];
            byte[] levels = new byte[blockCount];
            int[] above = {};
            long[] ranksAbove = {entries};
            for (int level = built.size() - 1; level >= 0; level--) {
                int[] blocks = built.get(level).blocks.build().toArray();
                long[] ranks = built.get(level).firstRanks.add(entries).build().toArray();
                for (int n = 0; n < blocks.length; n++) {
                    levels[blocks[n]] = (byte) level;
                    parents[blocks[n]] =
                            above.length == 0 ? NONE : above[lastNotAbove(ranksAbove, above.length, ranks[n])];
                }
                above = blocks;
                ranksAbove = ranks;
            }
            return new Outline(above, ranksAbove, parents, levels);
        }
    }
}
