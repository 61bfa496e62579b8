package dev.pgfrag.inspector.method;

import dev.pgfrag.inspector.outline.Outline;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.page.PageType;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// Makes the outline of an index that is no B-tree, with one path to each of its record pages.
///
/// A leaf without entries of its own is a page that a search reads after the one before it, such as an overflow page.
/// Those that come first are read by every search. GiST's root is block 0, so here it has the number after the last.
public final class SearchPaths {
    private final WholePages pages;
    private final BitSet visited = new BitSet();
    private final IntStream.Builder leaves = IntStream.builder();
    private final LongStream.Builder firstRanks = LongStream.builder().add(0);
    private final int[] parents;
    private final byte[] levels;
    private long entries;

    private SearchPaths(WholePages pages) {
        this.pages = pages;
        parents = new int[pages.blockCount() + 1];
        levels = new byte[parents.length];
    }

    /// Of an index that was read whole. It reads no page again.
    public static Outline outline(Reading reading) throws ReadException {
        WholePages pages = (WholePages) reading.seen();
        SearchPaths paths = new SearchPaths(pages);
        Collector.of(reading, Collector.class).orElseThrow().trace(pages, paths);
        return new Outline(
                paths.leaves.build().toArray(), paths.firstRanks.build().toArray(), paths.parents, paths.levels);
    }

    /// Whether the block is of this type, and is come to for the first time. So every walk ends.
    public boolean visit(int block, PageType type) {
        boolean first = pages.contains(block) && pages.type(block) == type && !visited.get(block);
        if (first) {
            visited.set(block);
        }
        return first;
    }

    /// Adds the record pages below a root, each with its items as its entries.
    public void descend(int root) {
        descend(root, leaf -> add(leaf, pages.items(leaf)));
    }

    /// Breadth first, so that of several paths to a page the shortest is kept.
    public void descend(int root, IntConsumer atLeaf) {
        Deque<Integer> waiting = new ArrayDeque<>(pages.contains(root) ? List.of(root) : List.of());
        visited.set(root);
        while (!waiting.isEmpty()) {
            int block = waiting.remove();
            for (int child : pages.links(block)) {
                if (child > 0 && pages.contains(child) && !visited.get(child)) {
                    visited.set(child);
                    parents[child] = number(block);
                    waiting.add(child);
                }
            }
            if (pages.type(block).holdsRecords() && pages.items(block) > 0) {
                raiseAncestors(number(block));
                atLeaf.accept(block);
            }
        }
    }

    /// The next page that searches read, with so many entries of its own.
    public void add(int block, int count) {
        levels[number(block)] = (byte) (pages.type(block).holdsRecords() ? 0 : 1);
        entries += count;
        leaves.add(number(block));
        firstRanks.add(entries);
    }

    /// SP-GiST's paths differ in length, so a page's level is that of its longest. Levels beyond all reason count as
    /// one.
    private void raiseAncestors(int leaf) {
        int level = 0;
        for (int above = parents[leaf]; above != Outline.NONE; above = parents[above]) {
            level = Math.min(level + 1, Outline.MAX_LEVEL);
            levels[above] = (byte) Math.max(levels[above], level);
        }
    }

    private int number(int block) {
        return block == 0 ? pages.blockCount() : block;
    }
}
