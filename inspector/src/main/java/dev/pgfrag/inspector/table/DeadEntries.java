package dev.pgfrag.inspector.table;

import dev.pgfrag.inspector.tree.BTree;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.cluster.Visibility;
import dev.pgfrag.storage.index.TableFile;
import dev.pgfrag.storage.page.BTreePage;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.HeapTuple;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.LinePointer;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.Relation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;

/// Follows a sample of an index's entries to their rows, to learn how many of them are dead.
///
/// The table's own share would mislead. A partial index can hold all of its dead rows or none, and any index sheds
/// dead entries by itself when a leaf fills up.
public final class DeadEntries {
    private static final int SAMPLE_LEAVES = 512;
    private static final int SAMPLE_ENTRIES = 2048;

    /// The row of one entry, which stands for `weight` entries.
    private record Probe(int block, int item, double weight) {}

    private DeadEntries() {}

    /// From 0 to 1, among the entries that are not marked dead already.
    public static double share(BTree tree, TableFile file) throws IOException {
        List<Probe> probes = draw(tree);
        probes.sort(Comparator.comparingInt(Probe::block));
        double all = 0;
        double dead = 0;
        try (Relation table = file.open()) {
            BitSet uncovered = VisibilityMap.uncovered(file, table.blockCount());
            Visibility visibility = new Visibility(file.directory());
            Page page = new Page();
            for (Probe probe : probes) {
                Workers.checkInterrupt();
                all += probe.weight;
                if (table.contains(probe.block)
                        && uncovered.get(probe.block)
                        && isDead(table.read(probe.block, page), probe.item, visibility)) {
                    dead += probe.weight;
                }
            }
        }
        return dead == 0 ? 0 : dead / all;
    }

    /// The seed is fixed, so two runs agree.
    private static List<Probe> draw(BTree tree) throws IOException {
        SplittableRandom random = new SplittableRandom(tree.leafCount());
        int leaves = Math.min(SAMPLE_LEAVES, tree.leafCount());
        List<Probe> probes = new ArrayList<>();
        BTreePage page = new BTreePage();
        for (int n = 0; n < leaves; n++) {
            int block = tree.leaf(pick(n, leaves, tree.leafCount(), random));
            drawFrom(tree.relation().read(block, page), SAMPLE_ENTRIES / leaves, random, probes);
        }
        return probes;
    }

    private static void drawFrom(BTreePage leaf, int most, SplittableRandom random, List<Probe> probes)
            throws CorruptPageException {
        List<IndexTuple> tuples = new ArrayList<>();
        int entries = 0;
        for (int item = leaf.firstDataItem(); item <= leaf.itemCount(); item++) {
            if (!leaf.linePointer(item).isDead()) {
                tuples.add(leaf.tuple(item));
                entries += tuples.getLast().tidCount();
            }
        }
        int wanted = Math.min(most, entries);
        for (int n = 0, at = 0, passed = 0; n < wanted; n++) {
            int entry = pick(n, wanted, entries, random);
            while (entry >= passed + tuples.get(at).tidCount()) {
                passed += tuples.get(at++).tidCount();
            }
            IndexTuple tuple = tuples.get(at);
            probes.add(new Probe(
                    tuple.heapBlock(entry - passed), tuple.heapItem(entry - passed), (double) entries / wanted));
        }
    }

    /// One of `count` things, from the `n`th of `parts` equal stretches.
    private static int pick(int n, int parts, int count, SplittableRandom random) {
        return random.nextInt((int) ((long) n * count / parts), (int) ((n + 1L) * count / parts));
    }

    /// Whether the HOT chain from this root holds dead versions only. A row that has not reached the file is not dead.
    private static boolean isDead(Page page, int root, Visibility visibility) throws IOException {
        int count = page.hasSaneHeader() && !page.isNew() ? page.itemCount() : 0;
        int item = root;
        for (int steps = 0; steps < count && item >= 1 && item <= count; steps++) {
            LinePointer pointer = page.linePointer(item);
            if (pointer.state() == LinePointer.REDIRECT) {
                item = pointer.offset();
            } else if (pointer.state() != LinePointer.NORMAL) {
                return pointer.isDead() || item != root;
            } else {
                HeapTuple row = HeapTuple.at(page, pointer);
                if (visibility.state(row) != Visibility.State.DEAD) {
                    return false;
                }
                item = row.nextInChain();
            }
        }
        return item != root;
    }
}
