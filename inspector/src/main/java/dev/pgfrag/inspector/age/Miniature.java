package dev.pgfrag.inspector.age;

import dev.pgfrag.inspector.digest.KeyColumns;
import dev.pgfrag.inspector.tree.BTree;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.page.BTreePage;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.Relation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// A small index that stands for a large one: stretches of its leaves from all over the key range, laid end to end.
///
/// @param entries in key order
/// @param rows one for each entry
/// @param dated whether the ages are in transactions. Otherwise they only give an order.
/// @param knowsLeaves whether the leaves are the real ones, and not made up
public record Miniature(List<LeafEntry> entries, List<RowAge> rows, boolean dated, boolean knowsLeaves) {
    private static final int STRETCHES = 64;
    private static final int MOST_LEAVES = 2048;

    /// Reads the leaves and the rows. Without the table, the order of the TIDs stands in for the ages.
    ///
    /// @param perLeaf how many entries the mean leaf has
    /// @param mostEntries about how many to take
    /// @param mostTablePages beyond which an entry borrows the age of one nearby
    public static Miniature read(Index index, BTree tree, double perLeaf, int mostEntries, int mostTablePages)
            throws IOException {
        int wanted = (int) Math.min(MOST_LEAVES, mostEntries / Math.max(1, perLeaf));
        int[] leaves = stretches(tree.leafCount(), wanted).map(tree::leaf).toArray();
        return read(index, tree.relation(), leaves, mostTablePages);
    }

    /// @param leaves blocks, in key order
    public static Miniature read(Index index, Relation relation, int[] leaves, int mostTablePages) throws IOException {
        KeyColumns keys = new KeyColumns(index.definition());
        BTreePage page = new BTreePage();
        List<LeafEntry> entries = new ArrayList<>();
        for (int block : leaves) {
            Workers.checkInterrupt();
            // On a running server the page may have been put to another use since.
            if (relation.read(block, page).isWellFormed() && page.has(BTreePage.LEAF) && !page.has(BTreePage.DELETED)) {
                addEntries(page, keys, entries);
            }
        }
        Optional<List<RowAge>> rows = RowAges.read(index, entries, mostTablePages);
        return new Miniature(
                entries,
                rows.orElseGet(() -> entries.stream().map(Miniature::byTid).toList()),
                rows.isPresent(),
                true);
    }

    /// Places in key order, evenly spread from the first leaf to the last.
    private static IntStream stretches(int leaves, int wanted) {
        if (leaves <= wanted) {
            return IntStream.range(0, leaves);
        }
        int length = Math.max(2, wanted / STRETCHES);
        int count = Math.max(2, wanted / length);
        return IntStream.range(0, count)
                .map(n -> (int) ((long) n * (leaves - length) / (count - 1)))
                .flatMap(first -> IntStream.range(first, first + length))
                .distinct();
    }

    private static void addEntries(BTreePage leaf, KeyColumns keys, List<LeafEntry> entries)
            throws CorruptPageException {
        int[] pivots = new int[keys.count()];
        for (int item = leaf.firstDataItem(); item <= leaf.itemCount(); item++) {
            IndexTuple tuple = leaf.tuple(item);
            long[] key = new long[keys.count()];
            keys.fingerprint(tuple, key, pivots);
            LeafEntry.Start start = item == leaf.firstDataItem() ? LeafEntry.Start.LEAF : LeafEntry.Start.TUPLE;
            boolean killed = leaf.linePointer(item).isDead();
            for (int n = 0; n < tuple.tidCount(); n++) {
                entries.add(new LeafEntry(
                        key,
                        tuple.baseSize(),
                        tuple.heapBlock(n),
                        tuple.heapItem(n),
                        n == 0 ? start : LeafEntry.Start.NOTHING,
                        killed));
            }
        }
    }

    private static RowAge byTid(LeafEntry entry) {
        return new RowAge(
                -(Integer.toUnsignedLong(entry.block()) << Short.SIZE | entry.item()), entry.killed(), false, false);
    }
}
