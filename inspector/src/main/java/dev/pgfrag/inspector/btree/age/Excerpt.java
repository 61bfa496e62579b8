package dev.pgfrag.inspector.btree.age;

import dev.pgfrag.inspector.age.LeafEntry;
import dev.pgfrag.inspector.age.RowAge;
import dev.pgfrag.inspector.age.RowAges;
import dev.pgfrag.inspector.btree.digest.KeyColumns;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.page.Tid;
import dev.pgfrag.storage.page.btree.BTreePage;
import dev.pgfrag.storage.source.Index;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// A small index that stands for a large one: stretches of its leaves from all over the key range, laid end to end.
///
/// @param entries in key order
/// @param rows one for each entry
/// @param dated whether the ages are in transactions. Otherwise they only give an order.
/// @param knowsLeaves whether the leaves are the real ones, and not made up
public record Excerpt(List<LeafEntry> entries, List<RowAge> rows, boolean dated, boolean knowsLeaves) {
    /// Reads the leaves and the rows. Without the table, the order of the TIDs stands in for the ages.
    ///
    /// @param leaves blocks, in key order
    /// @param mostTablePages beyond which an entry borrows the age of one nearby
    public static Excerpt read(Index index, Relation relation, int[] leaves, int mostTablePages) throws IOException {
        KeyColumns keys = new KeyColumns(index.definition());
        List<LeafEntry> entries = new ArrayList<>();
        for (BTreePage page : Stretches.fetch(relation, leaves)) {
            Workers.checkInterrupt();
            // On a running server the page may have been put to another use since.
            if (page.isWellFormed() && page.has(BTreePage.LEAF) && !page.has(BTreePage.DELETED)) {
                addEntries(page, keys, entries);
            }
        }
        Optional<List<RowAge>> rows = RowAges.read(index, entries, mostTablePages);
        return new Excerpt(
                entries,
                rows.orElseGet(() -> entries.stream().map(Excerpt::byTid).toList()),
                rows.isPresent(),
                true);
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
                        tuple.tid(n).block(),
                        tuple.tid(n).item(),
                        n == 0 ? start : LeafEntry.Start.NOTHING,
                        killed));
            }
        }
    }

    private static RowAge byTid(LeafEntry entry) {
        return new RowAge(
                -Tid.of(entry.block(), entry.item()).position(), RowAge.UNKNOWN, entry.killed(), false, false);
    }
}
