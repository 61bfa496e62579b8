package dev.pgfrag.inspector.btree;

import static dev.pgfrag.storage.page.btree.BTreePage.NONE;

import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.btree.BTreePage;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Puts the leaves in key order where pages that are not written yet break their chain. Pages never change places on
/// their level, so a link or a downlink that is out of date still tells which of two comes first.
final class BrokenChain {
    private final BTree tree;

    /// By block. A page that is not written has a place too, since its two neighbours may both link to it.
    private final BitSet placed = new BitSet();

    /// The first page of a level follows [BTreePage#NONE].
    private final int[] next;

    private final int[] previous;

    private BrokenChain(BTree tree) {
        this.tree = tree;
        next = new int[tree.blockCount()];
        previous = new int[tree.blockCount()];
    }

    /// Without those that no link of a placed page leads to or from.
    static int[] leavesInKeyOrder(BTree tree) throws IOException {
        NavigableMap<Integer, List<Integer>> levels = IntStream.range(1, tree.blockCount())
                .filter(block -> tree.type(block).isLinked())
                .boxed()
                .collect(Collectors.groupingBy(tree::level, TreeMap::new, Collectors.toList()));
        BrokenChain chain = new BrokenChain(tree);
        int[] order = {};
        for (List<Integer> level : levels.descendingMap().values()) {
            order = chain.order(level, order);
        }
        return IntStream.of(order)
                .filter(block -> tree.type(block) == PageType.LEAF)
                .toArray();
    }

    /// @param parents the level above, in key order
    private int[] order(List<Integer> written, int[] parents) throws IOException {
        int level = tree.level(written.getFirst());
        next[NONE] = NONE;
        previous[NONE] = NONE;
        Queue<Integer> unfollowed = new ArrayDeque<>();
        for (int parent : parents) {
            for (int child : children(parent)) {
                place(child, level, previous[NONE], unfollowed);
            }
        }
        Map<Integer, List<Integer>> byLeft = written.stream().collect(Collectors.groupingBy(tree::left));
        Map<Integer, List<Integer>> byRight = written.stream().collect(Collectors.groupingBy(tree::right));
        byLeft.getOrDefault(NONE, List.of()).forEach(first -> place(first, level, NONE, unfollowed));
        byRight.getOrDefault(NONE, List.of()).forEach(last -> place(last, level, previous[NONE], unfollowed));
        while (!unfollowed.isEmpty()) {
            int block = unfollowed.remove();
            if (tree.type(block).isLinked()) {
                place(tree.right(block), level, block, unfollowed);
                place(tree.left(block), level, previous[block], unfollowed);
            }
            byLeft.getOrDefault(block, List.of()).forEach(one -> place(one, level, block, unfollowed));
            byRight.getOrDefault(block, List.of()).forEach(one -> place(one, level, previous[block], unfollowed));
        }
        return IntStream.iterate(next[NONE], block -> block != NONE, block -> next[block])
                .toArray();
    }

    private void place(int block, int level, int after, Queue<Integer> unfollowed) {
        if (block == NONE
                || !tree.contains(block)
                || placed.get(block)
                || (tree.type(block).isLinked() && tree.level(block) != level)) {
            return;
        }
        placed.set(block);
        previous[block] = after;
        next[block] = next[after];
        previous[next[after]] = block;
        next[after] = block;
        unfollowed.add(block);
    }

    private int[] children(int parent) throws IOException {
        try {
            return tree.type(parent) == PageType.INTERNAL
                    ? tree.relation().read(parent, new BTreePage()).children()
                    : new int[0];
        } catch (CorruptPageException _) {
            // The sibling links have to do. Finding damage is the verifier's job.
            return new int[0];
        }
    }
}
