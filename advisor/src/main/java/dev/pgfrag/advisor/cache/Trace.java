package dev.pgfrag.advisor.cache;

import dev.pgfrag.advisor.cache.Replay.AccessesByLevel;
import dev.pgfrag.inspector.outline.Outline;
import dev.pgfrag.inspector.work.Workers;
import java.io.InterruptedIOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/// The blocks that some operations ask for in one tree, in order. It is written once and played through many pools.
final class Trace {
    private static final int METAPAGE = 0;
    private static final int STEPS_BETWEEN_CHECKS = 1 << 16;

    private final Outline tree;

    /// A block; or, for a walk along the leaves, minus their number and then the position of the first.
    private int[] steps = new int[1024];

    private int size;

    Trace(Outline tree) {
        this.tree = tree;
    }

    void metapage() {
        add(METAPAGE);
    }

    /// A descent to the leaf at one position, and a walk to the right as far as another.
    void scan(int first, int last) {
        if (tree.leafCount() == 0) {
            // There is no root to remember, so every search asks the metapage for the version and for the root.
            add(METAPAGE);
            add(METAPAGE);
            return;
        }
        descend(tree.leaf(first));
        walk(first, last);
    }

    /// The same, after a descent that was made in the index itself.
    void scan(List<Integer> descent, int first, int last) {
        descent.forEach(this::add);
        walk(first, last);
    }

    /// Every page once, as pg_prewarm would load them, but with the upper levels last.
    void everything() {
        scan(0, tree.leafCount() - 1);
        IntStream.range(0, tree.blockCount())
                .filter(block -> block == METAPAGE || tree.level(block) > 0)
                .forEach(this::add);
    }

    /// How many different leaves it touches.
    int leaves() {
        BitSet touched = new BitSet();
        for (int at = 0; at < size; at++) {
            if (steps[at] < 0) {
                int count = -steps[at++];
                IntStream.range(steps[at], steps[at] + count)
                        .map(tree::leaf)
                        .filter(block -> tree.level(block) == 0)
                        .forEach(touched::set);
            } else if (steps[at] != METAPAGE && tree.level(steps[at]) == 0) {
                touched.set(steps[at]);
            }
        }
        return touched.cardinality();
    }

    AccessesByLevel play(BufferPool pool) throws InterruptedIOException {
        int metapage = tree.height() + 1;
        long[] hits = new long[metapage + 1];
        long[] reads = new long[metapage + 1];
        for (int at = 0; at < size; at++) {
            int step = steps[at];
            if (step < 0 || at % STEPS_BETWEEN_CHECKS == 0) {
                Workers.checkInterrupt();
            }
            if (step >= 0) {
                (pool.use(step) ? hits : reads)[step == METAPAGE ? metapage : tree.level(step)]++;
                continue;
            }
            for (int position = steps[++at], end = position - step; position < end; position++) {
                int block = tree.leaf(position);
                (pool.use(block) ? hits : reads)[tree.level(block)]++;
            }
        }
        return new AccessesByLevel(
                new Accesses(hits[metapage], reads[metapage]),
                IntStream.range(0, metapage)
                        .mapToObj(level -> new Accesses(hits[level], reads[level]))
                        .toList());
    }

    private void descend(int block) {
        if (tree.parent(block) != Outline.NONE) {
            descend(tree.parent(block));
        }
        add(block);
    }

    /// The leaves after one position, as far as another.
    void walk(int first, int last) {
        if (last > first) {
            add(first - last);
            add(first + 1);
        }
    }

    private void add(int step) {
        if (size == steps.length) {
            steps = Arrays.copyOf(steps, size + size / 2);
        }
        steps[size++] = step;
    }
}
