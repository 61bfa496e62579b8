package dev.pgfrag.advisor.scan;

import dev.pgfrag.advisor.forecast.BuildListener;
import dev.pgfrag.inspector.survey.Workers;
import dev.pgfrag.inspector.tree.BTree;
import dev.pgfrag.inspector.tree.PageKind;
import dev.pgfrag.storage.page.BTreePage;
import dev.pgfrag.storage.page.CorruptPageException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// All that a scan needs of one layout, so that the pages can be unmapped before it is timed.
final class Outline {
    /// Bounds a walk up through downlinks that are wrong.
    private static final int MOST_LEVELS = 64;

    private static final int LEAVES_PER_TASK = 4096;

    /// Blocks, in key order.
    private final int[] leaves;

    /// How many entries come before each leaf, and then how many there are in all.
    private final long[] firstEntries;

    /// By block: the page with its downlink, up to where searches start.
    private final int[] parents;

    private Outline(int[] leaves, long[] firstEntries, int[] parents) {
        this.leaves = leaves;
        this.firstEntries = firstEntries;
        this.parents = parents;
    }

    /// The index as it is. Entries that are marked dead do not count, as for a scan and for a rebuild.
    static Outline of(BTree tree) throws IOException {
        int[] leaves = new int[tree.leafCount()];
        long[] firstEntries = new long[leaves.length + 1];
        Workers.run(Math.ceilDiv(leaves.length, LEAVES_PER_TASK), Workers.CORES, task -> {
            BTreePage page = new BTreePage();
            int end = (int) Math.min(leaves.length, (task + 1L) * LEAVES_PER_TASK);
            for (int position = task * LEAVES_PER_TASK; position < end; position++) {
                leaves[position] = tree.leaf(position);
                tree.relation().read(leaves[position], page);
                firstEntries[position + 1] = entriesBefore(page, page.itemCount() + 1);
            }
        });
        for (int position = 0; position < leaves.length; position++) {
            firstEntries[position + 1] += firstEntries[position];
        }
        return new Outline(leaves, firstEntries, parents(tree));
    }

    static int entriesBefore(BTreePage leaf, int endItem) throws CorruptPageException {
        int entries = 0;
        for (int item = leaf.firstDataItem(); item < endItem; item++) {
            entries += leaf.linePointer(item).isDead() ? 0 : leaf.tuple(item).tidCount();
        }
        return entries;
    }

    /// The same leaves, each moved to the place among them that its keys call for.
    Outline ordered() {
        int[] sorted = leaves.clone();
        Arrays.sort(sorted);
        int[] moved = parents.clone();
        for (int position = 0; position < leaves.length; position++) {
            moved[sorted[position]] = parents[leaves[position]];
        }
        return new Outline(sorted, firstEntries, moved);
    }

    int leafCount() {
        return leaves.length;
    }

    int leaf(int position) {
        return leaves[position];
    }

    long firstEntry(int position) {
        return firstEntries[position];
    }

    /// [BTreePage#NONE] for the root, and for a page whose split was never finished.
    int parent(int block) {
        return parents[block];
    }

    /// The internal pages on the way to a leaf, from the top.
    List<Integer> descent(int position) {
        List<Integer> path = new ArrayList<>();
        for (int block = parents[leaves[position]];
                block != BTreePage.NONE && path.size() < MOST_LEVELS;
                block = parents[block]) {
            path.addFirst(block);
        }
        return path;
    }

    Stretch ofLeaves(int first, int end) {
        return new Stretch(first, end, firstEntries[first], firstEntries[end]);
    }

    /// A search for entries that are not there still reads one leaf.
    Stretch ofEntries(long first, long end) {
        if (leaves.length == 0) {
            return Stretch.EMPTY;
        }
        return new Stretch(leafWith(first), leafWith(Math.max(first, end - 1)) + 1, first, end);
    }

    private int leafWith(long entry) {
        int low = 0;
        int high = leaves.length - 1;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (firstEntries[middle + 1] <= entry) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private static int[] parents(BTree tree) throws IOException {
        int[] parents = new int[tree.pages().blockCount()];
        BTreePage page = new BTreePage();
        for (int block = 1; block < parents.length; block++) {
            if (tree.pages().kind(block) == PageKind.INTERNAL
                    && tree.pages().level(block) <= tree.meta().fastLevel()) {
                tree.relation().read(block, page);
                for (int item = page.firstDataItem(); item <= page.itemCount(); item++) {
                    int child = page.tuple(item).child();
                    if (tree.pages().contains(child)) {
                        parents[child] = block;
                    }
                }
            }
        }
        return parents;
    }

    /// Follows a simulated build.
    static final class Builder implements BuildListener {
        private final IntStream.Builder levels = IntStream.builder().add(-1);
        private final LongStream.Builder starts = LongStream.builder().add(0);

        @Override
        public void opened(int block, int level, long firstEntry) {
            levels.add(level);
            starts.add(firstEntry);
        }

        Outline build(long entries) {
            int[] levelOf = levels.build().toArray();
            long[] startOf = starts.build().toArray();
            int[] parents = new int[levelOf.length];
            int[] leaves = pagesAt(0, levelOf);
            int[] children = leaves;
            for (int level = 1; children.length > 1; level++) {
                int[] above = pagesAt(level, levelOf);
                int parent = 0;
                for (int child : children) {
                    while (parent + 1 < above.length && startOf[above[parent + 1]] <= startOf[child]) {
                        parent++;
                    }
                    parents[child] = above[parent];
                }
                children = above;
            }
            long[] firstEntries = new long[leaves.length + 1];
            for (int position = 0; position < leaves.length; position++) {
                firstEntries[position] = startOf[leaves[position]];
            }
            firstEntries[leaves.length] = entries;
            return new Outline(leaves, firstEntries, parents);
        }

        private static int[] pagesAt(int level, int[] levelOf) {
            return IntStream.range(0, levelOf.length)
                    .filter(block -> levelOf[block] == level)
                    .toArray();
        }
    }
}
